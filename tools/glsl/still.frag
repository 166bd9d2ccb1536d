#version 460
// Stretches a picture of sRGB bytes over the target.
#include "lib/srgb.glsl"

layout(set = 2, binding = 0) readonly buffer Pixels { uint pixels[]; };
layout(push_constant) uniform Still { uvec2 size; };

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 shown;

void main() {
    uvec2 texel = min(uvec2(uv * size), size - 1);
    shown = vec4(from_srgb(unpackUnorm4x8(pixels[texel.y * size.x + texel.x]).rgb), 1.0);
}
