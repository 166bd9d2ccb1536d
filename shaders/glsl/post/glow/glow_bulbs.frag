#version 460
// Glow source for a lamp: a soft disc.

layout(location = 0) in vec2 offset;
layout(location = 1) flat in vec4 light;
layout(location = 0) out vec4 glow;

void main() { glow = light * max(1.0 - dot(offset, offset), 0.0); }
