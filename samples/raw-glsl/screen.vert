#version 460
// Covers the target. Its shorter side runs from -1 to 1.
#include "common.glsl"

layout(location = 0) out vec2 place;

void main() {
    gl_Position = vec4(vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 2.0 - 1.0, 0.0, 1.0);
    place = gl_Position.xy / aspect_scale;
}
