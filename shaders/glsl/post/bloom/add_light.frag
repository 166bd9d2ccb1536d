#version 460
// Adds glow or lens flare to the bloom image.
#include "lib/samplers.glsl"

layout(set = 2, binding = 0) uniform texture2D light;
layout(location = 0) out vec4 added;

void main() { added = texelFetch(light, ivec2(gl_FragCoord), 0); }
