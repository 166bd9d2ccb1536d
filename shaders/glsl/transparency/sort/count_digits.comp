#version 460
// Radix sort: the histogram of digits in each block.
#include "radix.glsl"

layout(local_size_x = SORT_RADIX) in;

layout(push_constant) uniform Push { uint count, shift; };
layout(set = 2, binding = 0) readonly buffer Pairs { uvec2 pairs[]; };
layout(set = 2, binding = 1) writeonly buffer Tallies { uint tallies[]; };

shared uint tally[SORT_RADIX];

void main() {
    uint own = gl_LocalInvocationIndex, first = gl_WorkGroupID.x * SORT_BLOCK;
    tally[own] = 0;
    barrier();
    for (uint i = first + own; i < min(first + SORT_BLOCK, count); i += SORT_RADIX) atomicAdd(tally[digit_of(pairs[i], shift)], 1);
    barrier();
    tallies[gl_GlobalInvocationID.x] = tally[own];
}
