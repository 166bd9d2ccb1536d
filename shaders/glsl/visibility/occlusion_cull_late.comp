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

const uint SMALL_SET = MAX_LEVELS, LARGE_SET = MAX_LEVELS + 1;

bool passes_hi_z(Box box, bool has_area) {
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
    float margin = has_area ? 1.0 / 16.0 : 1.0;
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

bool is_candidate(Lane lane) { return true; }

bool is_wanted(Lane lane, Candidate candidate, inout uint joins) {
    if (candidate.faces_away || !passes_hi_z(candidate.box, bounds[lane.part.chunk].chunk.has_area != 0)) return false;
    joins = is_large(candidate) ? LARGE_SET : SMALL_SET;
    return !has_member(history[lane.part.history].small, lane);
}

// For the first lane of a part: its members in a set, by their places.
uvec2 members_in(uint set, Lane lane) {
    uvec2 lanes = lanes_in(set, lane);
    uint shift = gl_LocalInvocationIndex % 32;
    return gl_LocalInvocationIndex < 32 ? uvec2(lanes.x >> shift | lanes.y << 1 << 31 - shift, lanes.y >> shift) : uvec2(lanes.y >> shift, 0);
}

void main() {
    Lane lane;
    if (cull(lane)) history[lane.part.history] = ChunkVisibility(members_in(SMALL_SET, lane), members_in(LARGE_SET, lane));
}
