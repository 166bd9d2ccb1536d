// Bloom threshold, with a soft knee.
#include "lib/math.glsl"

// `cut` is a threshold and a limit: what lies above the first, but no more than the second.
// The threshold has a quadratic knee, so that nothing pops as it brightens.
vec3 bright_part(vec3 radiance, vec2 cut) {
    float peak = largest(radiance), knee = 0.25 * cut.x;
    float past = peak - cut.x;
    float excess = max(past - knee, square(clamp(past, 0.0, 2.0 * knee)) / (4.0 * knee + 1e-20));
    return radiance * (min(excess, cut.y) / max(peak, 1e-20));
}
