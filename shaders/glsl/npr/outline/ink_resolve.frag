#version 460
// Supersampled outlines: the mean over each pixel, and at rest of several frames.
#include "lib/samplers.glsl"

layout(constant_id = 0) const bool HAS_HISTORY = false;
layout(push_constant) uniform Push {
    vec2 output_size;
    float weight;
};
layout(set = 2, binding = 0) uniform texture2D samples;
layout(set = 2, binding = 1) uniform texture2D history;
layout(location = 0) out vec4 ink;

// Where a bilinear read gives the mean between two places that are at most a texel apart.
vec2 mean_place(vec2 from, vec2 to) { return floor(to) - 0.5 + min(fract(to) / (to - from), 1.0); }

void main() {
    vec2 size = vec2(textureSize(samples, 0)), scale = size / output_size, middle = gl_FragCoord.xy * scale;
    vec4 places = vec4(mean_place(middle - 0.5 * scale, middle), mean_place(middle, middle + 0.5 * scale)) / size.xyxy;
#define read(place) textureLod(sampler2D(samples, linear_clamp), place, 0.0)
    ink = (read(places.xy) + read(places.zy) + read(places.xw) + read(places.zw)) / 4.0;
    if (HAS_HISTORY) ink = mix(texelFetch(history, ivec2(gl_FragCoord), 0), ink, weight);
}
