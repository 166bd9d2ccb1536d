#version 460
#extension GL_EXT_samplerless_texture_functions : require
#include "gbuffer/packing.glsl"
#include "preview.glsl"

layout(set = 2, binding = 0) uniform utexture2D source;

// One channel holds an id, which gets a color of its own. Four hold a packed G-buffer texel, shown as its color
// shaded by its normal.
vec3 texel(vec2 place) {
    uvec4 words = texelFetch(source, ivec2(place * textureSize(source, 0)), 0);
    if (words.y == 0) return unpackUnorm4x8(words.x * 2654435769u).gba;
    return sqrt(unpack_color(words.z) * (0.6 + 0.4 * dot(unpack_normal(words.x), vec3(0.48, 0.8, 0.36))));
}
