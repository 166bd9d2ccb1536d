// Reads along a line through this pixel.
#include "post/taps.glsl"

layout(set = 2, binding = 0) uniform texture2D radiance;

// From 0 to 1. It staggers the taps of neighbors, which turns steps into fine grain:
// Jimenez's interleaved gradient noise, 2014.
float stagger() { return fract(52.9829189 * fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715)))); }

// Where tap `i` of `count` lies, from -1 to 1.
float along(float i, float count) { return (i + stagger()) * (2.0 / count) - 1.0; }

ivec2 pixel_at(vec2 offset) { return clamp(ivec2(gl_FragCoord.xy + offset), ivec2(0), textureSize(radiance, 0) - 1); }

vec4 radiance_at(ivec2 pixel) { return finite(texelFetch(radiance, pixel, 0)); }

// The mean from `-reach` to `reach`.
vec4 mean_along(vec2 reach, float count) {
    vec4 sum = vec4(0.0);
    for (float i = 0.0; i < count; i++) sum += radiance_at(pixel_at(reach * along(i, count)));
    return sum / count;
}
