// A stable radix sort of pairs by the low bits of their first word, one digit in each round.
// Harada and Howes, "Introduction to GPU Radix Sort", 2011.

const uint SORT_DIGIT_BITS = 7;
const uint SORT_KEY_BITS = 3 * SORT_DIGIT_BITS;
// A workgroup has an invocation for each value of a digit.
const uint SORT_RADIX = 1u << SORT_DIGIT_BITS;
// The pairs that one workgroup handles.
const uint SORT_BLOCK = 16 * SORT_RADIX;

uint digit_of(uvec2 pair, uint shift) { return (pair.x >> shift) % SORT_RADIX; }
