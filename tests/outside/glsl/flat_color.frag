#version 460

layout(push_constant) uniform Push { vec4 color; };
layout(location = 0) out vec4 painted;

void main() { painted = color; }
