#version 460

const vec2 CORNERS[3] = {vec2(0.0, -0.7), vec2(-0.5, 0.6), vec2(0.5, 0.6)};
const vec3 COLORS[3] = {vec3(1.0, 0.1, 0.05), vec3(0.05, 0.8, 0.2), vec3(0.05, 0.2, 1.0)};

layout(location = 0) out vec3 color;

void main() {
    color = COLORS[gl_VertexIndex];
    gl_Position = vec4(CORNERS[gl_VertexIndex], 0.0, 1.0);
}
