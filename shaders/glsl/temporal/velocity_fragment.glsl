// The fragment shader that writes motion vectors.
#include "motion_vectors.glsl"

layout(location = 0) in vec4 now;
layout(location = 1) in vec4 before;
layout(location = 0) out vec2 moved;

void main() { moved = clamp(uv_of(now) - uv_of(before), -2.0, 2.0); }
