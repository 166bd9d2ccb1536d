#version 460
// One workgroup lists a chunk's visible instances, in their own order, and writes its draw.
#include "chunks.glsl"
#include "common/groups.glsl"
#include "common/instances.glsl"

layout(local_size_x = CHUNK_SIZE) in;

layout(set = 2, binding = 0) uniform Culling {
    // Each keeps its positive side.
    vec4 planes[6];
    uint chunk_count;
    uint required_flags;
    // Keeps only what has moved in this update or a later one.
    uint moved_since;
} culling;
layout(set = 2, binding = 1) readonly buffer Chunks { Chunk chunks[]; };
layout(set = 2, binding = 2) readonly buffer Members { uint members[]; };
layout(set = 2, binding = 3) writeonly buffer Visible { uint visible[]; };
layout(set = 2, binding = 4) writeonly buffer Commands { DrawCommand commands[]; };

shared uint kept[2];

bool is_visible(Instance instance, Chunk chunk) {
    vec4 center = vec4(to_world(instance.rows, chunk.center), 1.0);
    mat3 linear = linear_part(instance.rows);
    bool is_inside = (instance.flags & culling.required_flags) == culling.required_flags && instance.moved_in >= culling.moved_since;
    for (int i = 0; i < 6; i++) {
        vec4 plane = culling.planes[i];
        is_inside = is_inside && dot(plane, center) + dot(abs(plane.xyz * linear), chunk.half_size) >= 0.0;
    }
    return is_inside;
}

void main() {
    uint index = linear_group(), lane = gl_LocalInvocationIndex;
    if (index >= culling.chunk_count) return;
    if (lane < 2) kept[lane] = 0;
    barrier();

    Chunk chunk = chunks[index];
    uint slot = members[chunk.first_member + lane];
    uint word = lane / 32, bit = 1u << lane % 32;
    bool is_kept = slot != NO_MEMBER && is_visible(instances[slot], chunk);
    if (is_kept) atomicOr(kept[word], bit);
    barrier();

    uint first = index * CHUNK_SIZE;
    if (is_kept) visible[first + word * bitCount(kept[0]) + bitCount(kept[word] & bit - 1)] = slot;
    if (lane == 0) {
        uint count = bitCount(kept[0]) + bitCount(kept[1]);
        commands[index] = DrawCommand(chunk.index_count, count, chunk.first_index, chunk.first_vertex, first);
    }
}
