// A value filtered over one pixel: its mean, its derivatives, and the variance of its sub-pixel detail.
#include "lib/math.glsl"

struct Number {
    float value;
    // The change across one footprint, to the right and down.
    vec2 slope;
    // Of the detail that was averaged away: its variance, and its mean squared slope.
    float variance;
    float lost_slope;
};

// A point of a pattern, and its change across one footprint to the right and down.
#define Site mat3

float widest_step(Site site) { return sqrt(max(dot(site[1], site[1]), dot(site[2], site[2]))); }

float squared_steps(Site site) { return dot(site[1], site[1]) + dot(site[2], site[2]); }

Number resolved(float value, vec3 gradient, Site site) { return Number(value, (gradient * site).yz, 0.0, 0.0); }

// Keeps the fraction `retained` of a pattern's departure from its mean, and accounts for the rest.
Number faded(Number x, float retained, float mean, float variance, float squared_slope) {
    float lost = 1.0 - square(retained);
    return Number(mix(mean, x.value, retained), x.slope * retained, x.variance * square(retained) + variance * lost, squared_slope * lost);
}

// Variances add as if the two were independent, here and in `mixed`.
Number plus(Number sum, Number x, float weight) {
    float squared = square(weight);
    return Number(sum.value + weight * x.value, sum.slope + weight * x.slope,
                  sum.variance + squared * x.variance, sum.lost_slope + squared * x.lost_slope);
}

// A color is kept in `value` and `slope`, which the same weights then blend.
Number mixed(Number from, Number to, Number by, bool is_color) {
    Number blend = plus(plus(Number(0.0, vec2(0.0), 0.0, 0.0), from, 1.0 - by.value), to, by.value);
    Number change = plus(blend, by, is_color ? 0.0 : to.value - from.value);
    return Number(blend.value, change.slope, change.variance + by.variance * (from.variance + to.variance),
                  change.lost_slope + by.variance * (from.lost_slope + to.lost_slope));
}

vec3 as_color(Number x) { return vec3(x.value, x.slope); }
