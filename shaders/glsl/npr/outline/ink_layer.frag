#version 460
// Composites translucent outlines over the scene color.
#include "lib/samplers.glsl"

layout(set = 2, binding = 0) uniform texture2D layer;
layout(location = 0) out vec4 ink;

void main() { ink = texelFetch(layer, ivec2(gl_FragCoord), 0); }
