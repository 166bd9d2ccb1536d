#version 460
// Motion blur's reconstruction filter (McGuire et al., 2012): a pixel's own streak, under nearer ones.
#include "line_taps.glsl"

layout(push_constant) uniform Push {
    // A tile's side, in pixels.
    float tile;
    float max_taps;
};
layout(set = 2, binding = 1) uniform texture2D streaks;
layout(set = 2, binding = 2) uniform texture2D tiles;
layout(location = 0) out vec4 blurred;

// A streak that reaches no farther stays within its pixel.
const float MIN_RADIUS = 0.5;
// Nearnesses closer than this are one surface's.
const float SAME_SURFACE = 0.03;

float taps_for(float radius) { return clamp(ceil(2.0 * radius), 1.0, max_taps); }

bool are_alike(vec2 longer, vec2 other) { return distance(longer, other) < max(MIN_RADIUS, 0.2 * length(longer)); }

// Background taps fill in for what this pixel occludes. Foreground taps count only if they move with it.
vec4 own_streak(vec4 own, vec4 color) {
    float count = taps_for(own.w), total = 1e-3;
    vec4 sum = total * color;
    for (float i = 0.0; i < count; i++) {
        ivec2 pixel = pixel_at(own.xy * along(i, count));
        vec4 other = texelFetch(streaks, pixel, 0);
        float weight = other.z < own.z + SAME_SURFACE || are_alike(own.xy, other.xy) ? 1.0 : 0.0;
        sum += weight * radiance_at(pixel);
        total += weight;
    }
    return sum / total;
}

// Each tap whose streak reaches this pixel covers it for the time that it takes to pass.
vec4 under_passing_streaks(vec4 own, vec4 color, vec2 longest) {
    float radius = length(longest), count = taps_for(radius), covered = 0.0;
    vec4 sum = vec4(0.0);
    for (float i = 0.0; i < count; i++) {
        float offset = along(i, count);
        ivec2 pixel = pixel_at(longest * offset);
        vec4 other = texelFetch(streaks, pixel, 0);
        float other_radius = abs(dot(other.xy, longest)) / radius;
        bool is_over = other.z > own.z + (other.w > own.w ? -SAME_SURFACE : SAME_SURFACE) && !are_alike(other.xy, own.xy);
        float weight = is_over && other_radius > abs(offset) * radius ? radius / (count * other_radius) : 0.0;
        sum += weight * radiance_at(pixel);
        covered += weight;
    }
    return sum / max(covered, 1.0) + max(1.0 - covered, 0.0) * color;
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord);
    vec4 ranked = texelFetch(tiles, ivec2(gl_FragCoord.xy / tile), 0), own = texelFetch(streaks, pixel, 0);
    blurred = radiance_at(pixel);
    if (length(ranked.xy) < MIN_RADIUS) return;
    if (are_alike(ranked.xy, ranked.zw)) {
        blurred = mean_along(own.xy, taps_for(own.w));
        return;
    }
    if (own.w >= MIN_RADIUS) blurred = own_streak(own, blurred);
    if (!are_alike(ranked.xy, own.xy)) blurred = under_passing_streaks(own, blurred, ranked.xy);
}
