// A ramp's exact mean over all the values that its input takes within a pixel: a box filter, as in
// Ebert et al., "Texturing and Modeling", chapter 2, but as wide as the input's variance also demands.
#include "program.glsl"
#include "number.glsl"

const uint RAMP_REPEATS = 1u << 0;
const uint RAMP_OF_COLORS = 1u << 1;

// The stops cover every value that can be asked for, and no two are in one place.
Number ramp(Number x, uint first_stop, uint segments, uint kind) {
    bool repeats = (kind & RAMP_REPEATS) != 0;
    // A box reaches √3 standard deviations. One whole period has the mean of any number of them.
    float half_width = clamp(sqrt(3.0 * x.variance + dot(x.slope, x.slope) / 4.0), 1e-6, repeats ? 0.5 : 1e8);
    float middle = repeats ? fract(x.value) : clamp(x.value, -1e8, 1e8);

    vec3 mean = vec3(0.0);
    float covered = 1e-20, variance = 0.0, rate = 0.0, squared_rate = 0.0;
    vec4 from = program.stops[first_stop];
    for (uint i = 0; i < segments; i++) {
        vec4 to = program.stops[first_stop + i + 1];
        vec2 ends = vec2(from.w, to.w) - middle, clipped = clamp(ends, -half_width, half_width);
        vec3 incline = (to.xyz - from.xyz) / (to.w - from.w);
        vec3 value = from.xyz + incline * (clamp(0.5 * (clipped.x + clipped.y), ends.x, ends.y) - ends.x);
        // Welford's update, as West (1979) weights it, leaves no rounding to be taken for variance.
        float weight = (clipped.y - clipped.x) / (2.0 * half_width), departure = value.x - mean.x, before = covered;
        covered += weight;
        mean += (value - mean) * (weight / covered);
        variance += weight * (square(departure) * before / covered + square(incline.x * (clipped.y - clipped.x)) / 12.0);
        rate += weight * incline.x;
        squared_rate += weight * square(incline.x);
        from = to;
    }
    if ((kind & RAMP_OF_COLORS) != 0) return Number(mean.x, mean.yz, 0.0, 0.0);
    vec2 slope = rate * x.slope;
    float lost_slope = squared_rate * (x.lost_slope + dot(x.slope, x.slope)) - dot(slope, slope);
    return Number(mean.x, slope, max(variance - dot(slope, slope) / 12.0, 0.0), max(lost_slope, 0.0));
}
