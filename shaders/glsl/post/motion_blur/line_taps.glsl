// Jittered line sampling, for motion blur and radial blur.
#include "post/taps.glsl"

layout(set = 2, binding = 0) uniform texture2D radiance;

// From 0 to 1. It jitters neighbors' taps, which trades banding for noise:
// Jimenez's interleaved gradient noise, 2014.
float tap_jitter() { return fract(52.9829189 * fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715)))); }

// Where tap `i` of `count` lies, from -1 to 1.
float along(float i, float count) { return (i + tap_jitter()) * (2.0 / count) - 1.0; }

ivec2 pixel_at(vec2 offset) { return clamp(ivec2(gl_FragCoord.xy + offset), ivec2(0), textureSize(radiance, 0) - 1); }

vec4 radiance_at(ivec2 pixel) { return finite(texelFetch(radiance, pixel, 0)); }

// The mean from `-half_line` to `half_line`.
vec4 mean_along(vec2 half_line, float count) {
    vec4 sum = vec4(0.0);
    for (float i = 0.0; i < count; i++) sum += radiance_at(pixel_at(half_line * along(i, count)));
    return sum / count;
}
