#version 460
#include "lib/samplers.glsl"

layout(set = 2, binding = 0) uniform texture2D source;
layout(push_constant) uniform Scale { vec4 factor; };
layout(location = 0) out vec4 scaled;

void main() { scaled = texelFetch(source, ivec2(gl_FragCoord), 0) * factor; }
