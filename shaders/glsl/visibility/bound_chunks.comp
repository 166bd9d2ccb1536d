#version 460
// Computes each chunk's AABB, so that a view can cull all of its members at once.
#include "chunks.glsl"
#include "lib/detail/instance_row.glsl"

layout(local_size_x = 32) in;
layout(set = 2, binding = 0) readonly buffer Instances { Instance instances[]; };
layout(set = 2, binding = 1) readonly buffer Chunks { Chunk chunks[]; };
layout(set = 2, binding = 2) readonly buffer Members { uint members[]; };
layout(set = 2, binding = 3) writeonly buffer Bounds { BoundedChunk bounds[]; };
layout(push_constant) uniform Count { uint chunk_count; };

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= chunk_count) return;
    vec4 center = vec4(chunks[index].center, 1.0);
    vec3 half_size = chunks[index].half_size, low = vec3(1e37), high = -low;
    for (uint place = 0, width = chunks[index].width; place < width; place++) {
        uint slot = members[index * CHUNK_SIZE + place];
        bounds[index].members[place] = slot;
        if (slot == NO_MEMBER) continue;
        vec4 rows[3] = instances[slot].rows;
        vec3 middle = center * mat3x4(rows[0], rows[1], rows[2]);
        mat3 linear = bounding_linear(instances[slot]);
        // Far from the origin, the sum above is rounded by this much.
        vec3 extent = mat3(abs(linear[0]), abs(linear[1]), abs(linear[2])) * half_size + abs(middle) * 1e-6;
        low = min(low, middle - extent);
        high = max(high, middle + extent);
    }
    bounds[index].low = vec4(low, 0.0);
    bounds[index].high = vec4(high, 0.0);
    bounds[index].chunk = chunks[index];
}
