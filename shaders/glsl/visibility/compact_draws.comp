#version 460
// Moves the draws that have instances to the front of their segment, in their order, and counts them.
#include "chunks.glsl"
#include "lib/groups.glsl"

layout(local_size_x = 64) in;
layout(push_constant) uniform Push { uint segment_count; };
// The first draw of each, and the one after its last.
layout(set = 2, binding = 0) readonly buffer Segments { uvec2 segments[]; };
layout(set = 2, binding = 1) readonly buffer Commands { DrawCommand commands[]; };
layout(set = 2, binding = 2) writeonly buffer Compacted { DrawCommand compacted[]; };
layout(set = 2, binding = 3) writeonly buffer Counts { uint counts[]; };

const uint DRAWS_PER_LANE = SEGMENT_DRAWS / 64;
shared uint lane_counts[64];

void main() {
    if (linear_group() >= segment_count) return;
    uvec2 segment = segments[linear_group()];
    uint own = gl_LocalInvocationIndex, first = segment.x + own * DRAWS_PER_LANE, nonempty = 0;
    for (uint i = first; i < min(first + DRAWS_PER_LANE, segment.y); i++) nonempty |= uint(commands[i].instance_count > 0) << i - first;
    lane_counts[own] = bitCount(nonempty);
    barrier();
    uint next = 0;
    for (uint lane = 0; lane < own; lane++) next += lane_counts[lane];
    for (; nonempty != 0; nonempty &= nonempty - 1) compacted[segment.x + next++] = commands[first + findLSB(nonempty)];
    if (own == 63) counts[linear_group()] = next;
}
