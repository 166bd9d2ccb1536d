#version 460
// Frustum culling, with no occlusion test.
#include "culling.glsl"

bool is_wanted(Chunk chunk, Box box, uvec2 bit) { return true; }

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index < culling.chunk_count) list_chunk(index, candidate_members(index));
}
