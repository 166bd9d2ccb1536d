#version 460
// Each fragment adds one.

layout(location = 0) out vec4 count;

void main() { count = vec4(1.0); }
