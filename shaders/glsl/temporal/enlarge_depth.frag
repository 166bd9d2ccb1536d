#version 460
// Enlarges depth, by the nearest texel.
#include "lib/samplers.glsl"

layout(set = 2, binding = 0) uniform texture2D small;
layout(location = 0) in vec2 uv;

void main() { gl_FragDepth = texelFetch(small, ivec2(uv * textureSize(small, 0)), 0).x; }
