#version 460
// Composites a layer of outlines over the scene color.
#include "lib/samplers.glsl"

layout(set = 2, binding = 0) uniform texture2D layer;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 ink;

void main() { ink = textureLod(sampler2D(layer, linear_clamp), uv, 0.0); }
