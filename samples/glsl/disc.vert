#version 460

layout(set = 0, binding = 0) uniform Disc {
    vec4 color;
    // In clip space.
    vec2 center;
    vec2 radii;
} disc;

layout(location = 0) out vec4 color;
layout(location = 1) out vec2 offset;

void main() {
    color = disc.color;
    offset = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 2.0 - 1.0;
    gl_Position = vec4(disc.center + offset * disc.radii, 0.0, 1.0);
}
