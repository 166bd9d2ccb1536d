#version 460
// Watercolor's noise, as a tile: the pigment's turbulence, the paper's grain, and the water's flow along two axes.
#include "lib/detail/hash.glsl"

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 noise;

// Perlin's gradient noise, repeating after so many cells. Its standard deviation is about 1.
float gradient_noise(uint cells, uint seed) {
    vec2 place = uv * cells, within = fract(place), ease = smoothstep(0.0, 1.0, within);
    float sum = 0.0;
    for (uint i = 0; i < 4; i++) {
        uvec2 corner = uvec2(i & 1, i >> 1), cell = (uvec2(place) + corner) % cells;
        float angle = 6.2831853 * unit_float(pcg_hash(cell.x + (cell.y << 8) + (cells << 16) + (seed << 28)));
        vec2 weights = mix(1.0 - ease, ease, bvec2(corner));
        sum += weights.x * weights.y * dot(vec2(cos(angle), sin(angle)), within - corner);
    }
    return 4.6 * sum;
}

void main() {
    noise.x = 0.7 * gradient_noise(6, 0) + 0.55 * gradient_noise(13, 0) + 0.33 * gradient_noise(29, 0) + 0.18 * gradient_noise(67, 0);
    noise.y = 0.85 * gradient_noise(211, 1) + 0.5 * gradient_noise(113, 1);
    noise.z = 0.9 * gradient_noise(31, 2) + 0.45 * gradient_noise(97, 2);
    noise.w = 0.9 * gradient_noise(31, 3) + 0.45 * gradient_noise(97, 3);
}
