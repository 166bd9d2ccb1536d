// Toon bands and ramps: from N·L to a light level. Both are box-filtered, so they agree.
#include "lib/math.glsl"
#include "lib/samplers.glsl"

const uint MAX_BANDS = 8;
// A row of the atlas has this many cells, from an N·L of -1 to 1. Textures 10, 20 or 256 wide fit them exactly.
const uint RAMP_CELLS = 2560;
// The integral's rounding would show in a narrower interval.
const float NARROWEST_STEP = 0.002;

struct Bands {
    // In x the N·L at which the level changes, and in y by how much.
    vec4 steps[MAX_BANDS];
    uint count;
};

// Each texel is the integral of a ramp up to the left edge of its cell.
// Crow, "Summed-Area Tables for Texture Mapping", 1984.
layout(set = 0, binding = 20) uniform texture2D toon_ramps;

// The mean of a step at 0 over an interval around x.
float soft_step(float x, float width) { return saturate(x / max(width, NARROWEST_STEP) + 0.5); }

float level_in_bands(Bands bands, float n_dot_l, float width) {
    float level = 0.0;
    for (uint i = 0; i < bands.count; i++) level += bands.steps[i].y * soft_step(n_dot_l - bands.steps[i].x, width);
    return level;
}

// The first and the last cell go on for ever.
vec3 ramp_integral(uint row, float n_dot_l) {
    float place = (n_dot_l + 1.0) * (RAMP_CELLS / 2), cell = clamp(floor(place), 0.0, RAMP_CELLS - 1.0);
    vec3 left = texelFetch(toon_ramps, ivec2(cell, row), 0).rgb;
    return left + (texelFetch(toon_ramps, ivec2(cell + 1.0, row), 0).rgb - left) * (place - cell);
}

vec3 level_in_ramp(uint row, float n_dot_l, float width) {
    float half_width = max(width, NARROWEST_STEP) / 2.0;
    return max(ramp_integral(row, n_dot_l + half_width) - ramp_integral(row, n_dot_l - half_width), 0.0) / (2.0 * half_width);
}

vec3 darkest_in_ramp(uint row) { return texelFetch(toon_ramps, ivec2(1, row), 0).rgb * (RAMP_CELLS / 2); }
