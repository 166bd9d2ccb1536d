#version 460
// Fills the table of `bright_sky.glsl`, with an invocation for each column.
#include "bright_sky.glsl"
#include "lib/ibl.glsl"

layout(local_size_x = BRIGHT_COLUMNS) in;
layout(set = 2, binding = 0) writeonly buffer BrightSky { float bright_sky[]; };

shared float column_sums[BRIGHT_COLUMNS];

void main() {
    uint column = gl_LocalInvocationIndex;
    float sums[BRIGHT_ROWS], sum = 0.0, mean = max(luminance(environment_mean()), 1e-30);
    for (uint row = 0; row < BRIGHT_ROWS; row++) {
        float radiance = luminance(environment_reflection(bright_direction(column * BRIGHT_ROWS + row, vec2(0.5)), 0.5 * (SKY_ROUGHNESS + AIMED_SKY_ROUGHNESS)));
        sums[row] = sum += max(radiance / mean - 1.0, 0.0);
    }
    column_sums[column] = sum;
    barrier();
    float before = 0.0, total = 1e-20;
    for (uint other = 0; other < BRIGHT_COLUMNS; other++) {
        before = other == column ? total : before;
        total += column_sums[other];
    }
    for (uint row = 0; row < BRIGHT_ROWS; row++) bright_sky[column * BRIGHT_ROWS + row] = (before + sums[row]) / total;
    // An even sky is sampled well enough by the cosine.
    if (column == 0) bright_sky[BRIGHT_CELLS] = MAX_AIMED_CHANCE * smoothstep(0.25, 0.5, total / BRIGHT_CELLS);
}
