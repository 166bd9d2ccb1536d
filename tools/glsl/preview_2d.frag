#version 460
#extension GL_EXT_samplerless_texture_functions : require
#include "preview.glsl"

layout(set = 2, binding = 0) uniform texture2D source;

vec3 texel(vec2 place) { return texelFetch(source, ivec2(place * textureSize(source, 0)), 0).rgb; }
