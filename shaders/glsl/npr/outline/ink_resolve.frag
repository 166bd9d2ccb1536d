#version 460
// Supersampled outlines: the mean of four samples, and at rest of several frames.
#include "lib/samplers.glsl"

layout(constant_id = 0) const bool HAS_HISTORY = false;
layout(push_constant) uniform Push { float weight; };
layout(set = 2, binding = 0) uniform texture2D samples;
layout(set = 2, binding = 1) uniform texture2D history;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 ink;

void main() {
    ink = textureLod(sampler2D(samples, linear_clamp), uv, 0.0);
    if (HAS_HISTORY) ink = mix(texelFetch(history, ivec2(gl_FragCoord), 0), ink, weight);
}
