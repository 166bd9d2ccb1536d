#version 460
// The next mip level for rough mirrors and rough glass. Four bilinear reads make a 1 3 3 1 binomial filter each way.
#include "lib/samplers.glsl"

layout(set = 2, binding = 0) uniform texture2D finer;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 level;

void main() {
    vec2 offset = 0.75 / vec2(textureSize(finer, 0));
#define read(x, y) textureLod(sampler2D(finer, linear_clamp), uv + vec2(x, y) * offset, 0.0)
    level = 0.25 * (read(-1, -1) + read(1, -1) + read(-1, 1) + read(1, 1));
}
