#version 460
// Supersampled outlines: the mean over each pixel, and at rest of several frames.
#include "lib/samplers.glsl"

layout(constant_id = 0) const bool HAS_HISTORY = false;
layout(constant_id = 1) const bool IS_AT_REST = false;
layout(push_constant) uniform Push {
    vec2 output_size;
    float weight;
};
layout(set = 2, binding = 0) uniform texture2D samples;
layout(set = 2, binding = 1) uniform texture2D history;
layout(set = 2, binding = 2) uniform texture2D old_signatures;
layout(location = 0) out vec4 ink;
// A number that changes with any line near the pixel, as it was drawn with no offset.
layout(location = 1) out float signature;

// Where a bilinear read gives the mean between two places that are at most a texel apart.
vec2 mean_place(vec2 from, vec2 to) { return floor(to) - 0.5 + min(fract(to) / (to - from), 1.0); }

void main() {
    vec2 size = vec2(textureSize(samples, 0)), scale = size / output_size, middle = gl_FragCoord.xy * scale;
    vec4 places = vec4(mean_place(middle - 0.5 * scale, middle), mean_place(middle, middle + 0.5 * scale)) / size.xyxy;
#define read(place) textureLod(sampler2D(samples, linear_clamp), place, 0.0)
    ink = (read(places.xy) + read(places.zy) + read(places.xw) + read(places.zw)) / 4.0;
    float old_signature = HAS_HISTORY ? texelFetch(old_signatures, ivec2(gl_FragCoord), 0).x : -1.0;
    if (IS_AT_REST) {
        signature = old_signature;
        ink = mix(texelFetch(history, ivec2(gl_FragCoord), 0), ink, weight);
        return;
    }
    // A line that was smoothed at rest stays so while only other things move.
    vec4 around = (middle.xyxy + vec4(-1.0, -1.0, 1.0, 1.0) * (0.5 * scale.xyxy + 0.5)) / size.xyxy;
    signature = dot(ink + 1.3 * read(around.xy) + 1.7 * read(around.zy) + 2.3 * read(around.xw) + 2.9 * read(around.zw), vec4(0.3, 0.7, 1.1, 1.9));
    if (signature == old_signature) ink = signature > 0.0 ? texelFetch(history, ivec2(gl_FragCoord), 0) : vec4(0.0);
}
