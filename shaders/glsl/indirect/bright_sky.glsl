// A table of the environment's bright parts, such as a studio's lamps, so that paths can be aimed at them.
// It holds only what each cell has over the mean. Karlík et al., "MIS Compensation", 2019.
#include "lib/detail/sampling.glsl"

// Cells of equal area: columns round the vertical, and rows by height.
const uint BRIGHT_COLUMNS = 64;
const uint BRIGHT_ROWS = 32;
// Their cumulative sums rise to 1. One more entry holds the chance that a path samples the table.
const uint BRIGHT_CELLS = BRIGHT_COLUMNS * BRIGHT_ROWS;
// Real-time paths read the environment at most this blurred, against fireflies.
const float SKY_ROUGHNESS = 0.25;
// Importance sampling prevents fireflies too, so aimed ones need less blur.
const float AIMED_SKY_ROUGHNESS = 0.125;
const float MAX_AIMED_CHANCE = 0.6;

vec3 bright_direction(uint cell, vec2 within) {
    return sphere_point((vec2(cell / BRIGHT_ROWS, cell % BRIGHT_ROWS) + within) / vec2(BRIGHT_COLUMNS, BRIGHT_ROWS));
}

uint bright_cell(vec3 direction) {
    vec2 uv = vec2(fract(atan(direction.z, direction.x + 1e-20) / (2.0 * PI)), 0.5 - 0.5 * direction.y);
    uvec2 cell = min(uvec2(saturate(uv) * vec2(BRIGHT_COLUMNS, BRIGHT_ROWS)), uvec2(BRIGHT_COLUMNS, BRIGHT_ROWS) - 1);
    return cell.x * BRIGHT_ROWS + cell.y;
}
