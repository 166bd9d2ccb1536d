#version 460
// Copies one texture into the texel pool, at the size that it has there.
#include "lib/samplers.glsl"
#include "lib/srgb.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(push_constant) uniform Push {
    uvec2 size;
    uint first_texel;
    // Whether to store sRGB: the image decodes it as it is read, or holds floats.
    uint encodes;
};
layout(set = 2, binding = 0) uniform texture2D source;
layout(set = 2, binding = 1) writeonly buffer Texels { uint texels[]; };

void main() {
    uvec2 texel = gl_GlobalInvocationID.xy;
    if (any(greaterThanEqual(texel, size))) return;
    vec2 shrinking = vec2(textureSize(source, 0)) / vec2(size);
    vec4 value = textureLod(sampler2D(source, linear_clamp), (vec2(texel) + 0.5) / vec2(size), floor(log2(max(shrinking.x, shrinking.y)) + 0.01));
    texels[first_texel + texel.y * size.x + texel.x] = packUnorm4x8(encodes != 0 ? vec4(to_srgb(max(value.rgb, 0.0)), value.a) : value);
}
