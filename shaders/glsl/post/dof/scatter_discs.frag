#version 460
// Sprite DoF: one anti-aliased bokeh disc.
#include "lib/math.glsl"

layout(location = 0) flat in vec4 light;
layout(location = 1) flat in vec3 disc;
layout(location = 0) out vec4 sum;

void main() { sum = light * saturate(disc.z + 0.5 - distance(gl_FragCoord.xy, disc.xy)); }
