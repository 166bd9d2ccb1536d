#version 460
#define LIST_ACCESS readonly
#include "disc_list.glsl"

layout(location = 0) out vec4 color;
layout(location = 1) out vec2 offset;

void main() {
    Disc disc = discs[gl_InstanceIndex];
    color = disc.color;
    offset = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 2.0 - 1.0;
    gl_Position = vec4(disc.center + offset * disc.radii, 0.0, 1.0);
}
