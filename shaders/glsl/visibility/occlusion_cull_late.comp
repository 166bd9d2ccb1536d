#version 460
// Occlusion culling, phase 2: tests every member against the Hi-Z pyramid, records what is visible, and lists what is
// not yet drawn. After Haar and Aaltonen, "GPU-Driven Rendering Pipelines", 2015.
#include "lib/samplers.glsl"
#include "hi_z.glsl"
#include "visibility_history.glsl"

layout(set = 2, binding = 6) buffer History { ChunkVisibility history[]; };
layout(set = 2, binding = 7) readonly buffer Pyramid { vec4 pyramid[]; };
layout(set = 2, binding = 8) uniform texture2D depth;
layout(push_constant) uniform Size { ivec2 size; };

ChunkVisibility last, now;

bool passes_hi_z(Chunk chunk, Box box) {
    vec4 center = view.clip_from_world * vec4(box.center, 1.0);
    mat3x4 axes = mat3x4(view.clip_from_world) * box.axes;
    vec3 low = vec3(1e30), high = -low;
    bool crosses_near_plane = false;
    for (int i = 0; i < 8; i++) {
        vec4 corner = center + axes * (vec3(i & 1, i >> 1 & 1, i >> 2) * 2.0 - 1.0);
        crosses_near_plane = crosses_near_plane || corner.z >= corner.w;
        low = min(low, corner.xyz / corner.w);
        high = max(high, corner.xyz / corner.w);
    }
    if (crosses_near_plane) return true;

    // The pixels whose centers it may cover. Rasterizers snap corners to a sixteenth of a pixel, or finer.
    float margin = chunk.has_area != 0 ? 1.0 / 16.0 : 1.0;
    ivec2 first = ivec2(ceil(clamp((low.xy * 0.5 + 0.5) * view.size - 0.5 - margin, vec2(0.0), view.size)));
    ivec2 end = ivec2(floor(clamp((high.xy * 0.5 + 0.5) * view.size - 0.5 + margin, vec2(-1.0), view.size - 1.0)));
    if (any(greaterThan(first, end))) return false;

    // The finest level at which they lie within 3 by 3 quarters, and so within 2 by 2 cells.
    int span = max(end.x - first.x, end.y - first.y);
    int level = span <= 2 ? 0 : findMSB(span - 1);
    if (level >= HI_Z_LEVELS) return true;
    first >>= level;
    end >>= level;
    vec4 quarters = vec4(1.0);
    for (int i = 0; i < 4; i++) {
        ivec2 cell = min((first >> 1) + ivec2(i & 1, i >> 1), end >> 1);
        ivec4 x = 2 * cell.x + ivec4(0, 1, 0, 1), y = 2 * cell.y + ivec4(0, 0, 1, 1);
        ivec4 outside = abs(x - clamp(x, first.x, end.x)) + abs(y - clamp(y, first.y, end.y));
        vec4 held = level == 0 ? square_at(depth, 2 * cell, view.size) : pyramid[cell_index(size, max(level, 1), cell)];
        quarters = min(quarters, held + vec4(outside));
    }
    // A face that lies in its own box must not be culled by its own rounded depth.
    return high.z * (1.0 + 1e-3) + 1e-9 >= farthest_of(quarters);
}

bool is_wanted(Chunk chunk, Box box, uvec2 bit) {
    if (!passes_hi_z(chunk, box)) return false;
    if (is_large(chunk, box)) now.large |= bit;
    else now.small |= bit;
    return (last.small & bit) == uvec2(0);
}

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= culling.chunk_count) return;
    uint number = chunks[index].first_member / CHUNK_SIZE;
    last = history[number];
    now = ChunkVisibility(uvec2(0), uvec2(0));
    list_chunk(index, candidate_members(index));
    history[number] = now;
}
