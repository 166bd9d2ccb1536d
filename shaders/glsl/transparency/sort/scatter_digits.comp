#version 460
// Radix sort: a stable scatter of the pairs by one digit.
#include "radix.glsl"

layout(local_size_x = SORT_RADIX) in;

layout(push_constant) uniform Push { uint count, shift; };
layout(set = 2, binding = 0) readonly buffer Pairs { uvec2 pairs[]; };
layout(set = 2, binding = 1) readonly buffer Tallies { uint tallies[]; };
layout(set = 2, binding = 2) writeonly buffer Sorted { uvec2 sorted[]; };

const int WORDS = int(SORT_RADIX) / 32;

// By digit.
shared uint totals[SORT_RADIX], next_place[SORT_RADIX];
// A bit for each invocation that holds the digit. Unlike a counter, it comes out the same in any order.
shared uint holders[SORT_RADIX][WORDS];

uint holders_before(uint digit, uint invocation) {
    uint sum = 0;
    for (int word = 0; word < WORDS; word++) {
        int bits = clamp(int(invocation) - 32 * word, 0, 32);
        sum += bitCount(holders[digit][word] & (bits == 32 ? ~0u : (1u << bits) - 1));
    }
    return sum;
}

void main() {
    uint own = gl_LocalInvocationIndex, first = gl_WorkGroupID.x * SORT_BLOCK, total = 0, place = 0;
    for (uint block = 0; block < gl_NumWorkGroups.x; block++) {
        if (block == gl_WorkGroupID.x) place = total;
        total += tallies[block * SORT_RADIX + own];
    }
    totals[own] = total;
    barrier();
    for (uint digit = 0; digit < own; digit++) place += totals[digit];

    for (uint row = first; row < min(first + SORT_BLOCK, count); row += SORT_RADIX) {
        next_place[own] = place;
        for (int word = 0; word < WORDS; word++) holders[own][word] = 0;
        barrier();
        bool has_pair = row + own < count;
        uvec2 pair = pairs[min(row + own, count - 1)];
        uint digit = digit_of(pair, shift);
        if (has_pair) atomicOr(holders[digit][own / 32], 1u << own % 32);
        barrier();
        if (has_pair) sorted[next_place[digit] + holders_before(digit, own)] = pair;
        place += holders_before(own, SORT_RADIX);
        barrier();
    }
}
