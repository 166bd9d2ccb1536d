#version 460
// Lists what was seen in the last frame: the small or the large. With no last frame, it takes all that is large.
#include "visibility_history.glsl"

layout(set = 2, binding = 6) readonly buffer Seen { ChunkVisibility seen[]; };
layout(push_constant) uniform Choice {
    uint wants_large;
    uint is_first;
};

bool is_wanted(Chunk chunk, Box box, uvec2 bit) { return any(bvec2(wants_large == 0, is_large(chunk, box))); }

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= culling.chunk_count) return;
    ChunkVisibility last = seen[chunks[index].first_member / CHUNK_SIZE];
    uvec2 large = last.large | is_first * ~0u;
    list_chunk(index, members_in_reach(index) & (wants_large * large | (1 - wants_large) * last.small));
}
