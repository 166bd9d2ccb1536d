#version 460

layout(location = 0) in vec3 color;
layout(location = 0) out vec4 painted;

void main() { painted = vec4(color, 1.0); }
