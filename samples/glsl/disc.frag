#version 460

layout(location = 0) in vec4 color;
layout(location = 1) in vec2 offset;
layout(location = 0) out vec4 out_color;

void main() { out_color = color * clamp((1.0 - length(offset)) / fwidth(offset.x), 0.0, 1.0); }
