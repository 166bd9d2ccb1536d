#version 460
// Vertex shader for wire outlines.
#include "wire.glsl"

layout(location = 0) out vec4 at_line;
layout(location = 1) flat out vec4 at_ink;

void main() {
    at_line = place_wire().line;
    at_ink = color_on(inks[draw_ink], vec3(1.0));
}
