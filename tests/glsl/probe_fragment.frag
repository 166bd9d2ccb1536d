#version 460
#include "probe.glsl"

layout(location = 0) out vec4 found;

void main() { found = vec4(probe(ivec2(gl_FragCoord)), 1.0); }
