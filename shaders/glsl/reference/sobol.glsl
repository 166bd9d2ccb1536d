// Owen-scrambled Sobol points, two dimensions at a time. Each pair has its own scrambling and order, so that any number
// of pairs are independent. Burley, "Practical Hash-based Owen Scrambling", 2020.
#include "lib/detail/hash.glsl"

struct SobolSequence {
    // Which sample of the pixel this is.
    uint index;
    // It changes with each pair that is drawn.
    uint seed;
};

// Laine and Karras's permutation: each bit is flipped by a hash of those below it.
uint scramble_upward(uint bits, uint seed) {
    bits += seed;
    bits ^= bits * 0x6c50b47cu;
    bits ^= bits * 0xb82f1e52u;
    bits ^= bits * 0xc7afe638u;
    return bits ^ bits * 0x8d22f6e6u;
}

// Sobol's second dimension with its bits reversed. Its matrix is Pascal's triangle modulo 2.
uint times_pascal(uint bits) {
    bits ^= bits >> 1 & 0x55555555u;
    bits ^= bits >> 2 & 0x33333333u;
    bits ^= bits >> 4 & 0x0f0f0f0fu;
    bits ^= bits >> 8 & 0x00ff00ffu;
    return bits ^ bits >> 16;
}

vec2 next_pair(inout SobolSequence sequence) {
    sequence.seed = pcg_hash(sequence.seed);
    uint index = bitfieldReverse(scramble_upward(bitfieldReverse(sequence.index), sequence.seed));
    uint x = scramble_upward(index, pcg_hash(sequence.seed ^ 1)), y = scramble_upward(times_pascal(index), pcg_hash(sequence.seed ^ 2));
    return vec2(unit_float(bitfieldReverse(x)), unit_float(bitfieldReverse(y)));
}

// Plain random bits, never 0, for what needs no stratification.
uint next_bits(inout SobolSequence sequence) {
    sequence.seed = pcg_hash(sequence.seed);
    return pcg_hash(sequence.seed + pcg_hash(sequence.index)) | 1;
}
