#version 460
#extension GL_EXT_samplerless_texture_functions : require
#include "preview.glsl"

layout(set = 2, binding = 0) uniform texture3D source;

// The middle slice.
vec3 texel(vec2 place) { return texelFetch(source, ivec3(vec3(place, 0.5) * textureSize(source, 0)), 0).rgb; }
