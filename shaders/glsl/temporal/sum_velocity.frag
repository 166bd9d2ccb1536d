#version 460
// Writes out whole motion vectors, for a host's upscaler.
#include "motion_vectors.glsl"

layout(set = 2, binding = 0) uniform texture2D depth;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec2 moved;

void main() { moved = camera_velocity_at(uv, texelFetch(depth, ivec2(gl_FragCoord), 0).x) + object_velocity_at(ivec2(gl_FragCoord)); }
