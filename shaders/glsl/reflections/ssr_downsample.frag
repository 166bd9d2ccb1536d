#version 460
// SSR: the next mip level of the scene color, for rough reflections. A box filter four texels wide.
#include "lib/samplers.glsl"

layout(set = 2, binding = 0) uniform texture2D larger;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 halved;

void main() {
    vec2 texel = 1.0 / vec2(textureSize(larger, 0));
    halved = vec4(0.0);
    for (int i = 0; i < 4; i++) {
        halved += textureLod(sampler2D(larger, linear_clamp), uv + (vec2(i & 1, i >> 1) * 2.0 - 1.0) * texel, 0.0) / 4.0;
    }
}
