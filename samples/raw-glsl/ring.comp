#version 460
// One ring of discs, which is wider at each step.
#define LIST_ACCESS writeonly
#include "disc_list.glsl"

layout(local_size_x = 32) in;

void main() {
    float angle = TURN * (gl_LocalInvocationIndex + 0.5 * step_number) / 32.0, reach = 0.24 * pow(1.2, step_number);
    discs[gl_LocalInvocationIndex] = disc_at(reach * vec2(cos(angle), sin(angle)), 0.088 * reach, step_number);
}
