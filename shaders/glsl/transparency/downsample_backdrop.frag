#version 460
// The next mip level of the scene color copy, for rough transmission.
#include "lib/samplers.glsl"

layout(set = 2, binding = 0) uniform texture2D larger;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 smaller;

// Four bilinear reads make the binomial filter 1, 3, 3, 1 each way.
void main() {
    vec2 offset = 0.75 / vec2(textureSize(larger, 0));
    smaller = vec4(0.0);
    for (int corner = 0; corner < 4; corner++) {
        smaller += 0.25 * textureLod(sampler2D(larger, linear_clamp), uv + offset * (vec2(corner & 1, corner >> 1) * 2.0 - 1.0), 0.0);
    }
}
