#version 460
#extension GL_EXT_samplerless_texture_functions : require
#include "common/gbuffer.glsl"
#include "peek.glsl"

layout(set = 2, binding = 0) uniform utexture2D source;

// One word is an id, and gets a color of its own. Of two words, the first holds a normal.
vec3 texel(vec2 place) {
    uvec2 words = texelFetch(source, ivec2(place * textureSize(source, 0)), 0).rg;
    if (words.y == 0) return unpackUnorm4x8(words.x * 2654435769u).gba;
    return unpack_normal(words.x) * 0.5 + 0.5;
}
