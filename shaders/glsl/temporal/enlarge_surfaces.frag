#version 460
// Enlarges the G-buffer's surfaces, by the nearest texel.
#include "lib/samplers.glsl"

layout(set = 2, binding = 0) uniform utexture2D small;
layout(location = 0) in vec2 uv;
layout(location = 0) out uvec4 large;

void main() { large = texelFetch(small, ivec2(uv * textureSize(small, 0)), 0); }
