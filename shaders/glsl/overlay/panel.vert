#version 460
// egui's meshes.

layout(push_constant) uniform Push { vec2 size_in_points; };

layout(location = 0) in vec2 position;
layout(location = 1) in vec2 vertex_uv;
layout(location = 2) in vec4 vertex_color;

layout(location = 0) out vec2 uv;
layout(location = 1) out vec4 color;

void main() {
    uv = vertex_uv;
    color = vertex_color;
    gl_Position = vec4(position / size_in_points * 2.0 - 1.0, 0.0, 1.0);
}
