// Random and low-discrepancy numbers for real-time paths.
#include "lib/detail/hash.glsl"

float next_float(inout uint bits) { return unit_float(bits = pcg_hash(bits)); }

// The place along a Hilbert curve, so that any small patch of texels holds runs of a sequence.
uint hilbert_index(uvec2 texel) {
    uint index = 0;
    for (uint side = 32; side > 0; side /= 2) {
        uvec2 half_of = min(texel & side, 1);
        index += side * side * (3 * half_of.x ^ half_of.y);
        if (half_of.y == 0) texel = half_of.x == 1 ? ~texel.yx : texel.yx;
    }
    return index;
}

// The R2 sequence (Roberts, 2018), in fixed point so that it stays exact.
vec2 r2_point(uint index) { return vec2(index * uvec2(0xc13fa9a9u, 0x91e10da6u) >> 8) / 16777216.0; }
