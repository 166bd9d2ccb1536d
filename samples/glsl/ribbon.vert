#version 460
// The engine's own geometry: a ribbon that winds round the origin.

layout(push_constant) uniform Ribbon {
    mat4 clip_from_world;
    float turn;
};

const uint STEPS = 256;

layout(location = 0) out vec3 color;

void main() {
    float along = float(gl_VertexIndex / 2) / (STEPS - 1), angle = along * 22.0 + turn;
    float height = 0.15 + along * 1.9 + 0.12 * (gl_VertexIndex & 1);
    color = mix(vec3(1.0, 0.15, 0.02), vec3(1.0, 0.75, 0.1), along) * (0.7 + 0.3 * sin(angle));
    gl_Position = clip_from_world * vec4(0.95 * cos(angle), height, 0.95 * sin(angle), 1.0);
}
