#version 460
// Dip-dyed cloth with a small lozenge in its weave.

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
    vec2 cell = abs(fract(uv * vec2(28.0, 14.0)) - 0.5);
    float lozenge = smoothstep(0.36, 0.24, cell.x + cell.y);
    color = vec4(mix(vec3(0.30, 0.008, 0.03), vec3(0.75, 0.10, 0.02), uv.x) * (1.0 + 0.7 * lozenge), 1.0);
}
