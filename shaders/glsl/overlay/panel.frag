#version 460
// egui's meshes.
#include "lib/samplers.glsl"
#include "lib/srgb.glsl"

layout(constant_id = 0) const bool TARGET_ENCODES = true;
layout(set = 2, binding = 0) uniform texture2D atlas;

layout(location = 0) in vec2 uv;
layout(location = 1) in vec4 color;

layout(location = 0) out vec4 painted;

void main() {
    // egui's colors are premultiplied sRGB.
    vec4 encoded = color * texture(sampler2D(atlas, linear_clamp), uv);
    painted = TARGET_ENCODES ? vec4(from_srgb(encoded.rgb), encoded.a) : encoded;
}
