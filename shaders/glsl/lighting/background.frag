#version 460
// One color, for the pixels that hold no surface.

layout(push_constant) uniform Push { vec4 color; };
layout(location = 0) out vec4 radiance;

void main() { radiance = color; }
