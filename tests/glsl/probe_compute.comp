#version 460
#include "probe.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(set = 2, binding = 0, rgba32f) writeonly uniform image2D found;

void main() { imageStore(found, ivec2(gl_GlobalInvocationID), vec4(probe(ivec2(gl_GlobalInvocationID)), 1.0)); }
