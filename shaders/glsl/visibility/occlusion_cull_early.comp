#version 460
// Occlusion culling, phase 1: lists last frame's visible instances, small or large. After a cut, all large ones.
#include "visibility_history.glsl"

layout(set = 2, binding = 6) readonly buffer History { ChunkVisibility history[]; };
layout(push_constant) uniform Choice {
    uint wants_large;
    uint is_first;
};

bool is_wanted(Chunk chunk, Box box, uvec2 bit) { return any(bvec2(wants_large == 0, is_large(chunk, box))); }

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= culling.chunk_count) return;
    ChunkVisibility last = history[chunks[index].first_member / CHUNK_SIZE];
    uvec2 large = last.large | is_first * ~0u;
    list_chunk(index, candidate_members(index) & (wants_large * large | (1 - wants_large) * last.small));
}
