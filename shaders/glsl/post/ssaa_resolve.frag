#version 460
// SSAA resolve: four samples to a pixel, by one bilinear read at their common corner.
#include "lib/samplers.glsl"
#include "output.glsl"

layout(set = 2, binding = 0) uniform texture2D samples;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 shown;

void main() {
    vec4 color = textureLod(sampler2D(samples, linear_clamp), uv, 0.0);
    shown = encoded(without_coverage(color), color.a);
}
