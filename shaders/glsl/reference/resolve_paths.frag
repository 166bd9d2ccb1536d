#version 460
// Lays the mean of each pixel's paths over the background.
#include "lib/math.glsl"
#include "lib/samplers.glsl"

layout(push_constant) uniform Push {
    uint stride;
    // How many passes there have been. They take each square's pixels in turn, row by row.
    uint pass_count;
    // The pixel at which the unfinished turn started.
    uint first_phase;
};
layout(set = 2, binding = 0) uniform texture2D sums;
layout(location = 0) out vec4 radiance;

void main() {
    uvec2 pixel = uvec2(gl_FragCoord), phase = pixel % stride;
    uint phases = stride * stride, place = (phase.y * stride + phase.x + phases - first_phase) % phases;
    uint count = pass_count / phases + uint(place < pass_count % phases);
    // Until a pixel has a path of its own, the first of its square stands in.
    vec4 mean = texelFetch(sums, ivec2(count > 0 ? pixel : pixel - phase), 0) / max(count, 1);
    radiance = vec4(storable(mean.rgb), mean.a);
}
