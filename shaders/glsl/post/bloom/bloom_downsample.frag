#version 460
// Bloom downsample, with a 1 3 3 1 binomial filter.
#include "post/taps.glsl"

layout(set = 2, binding = 0) uniform texture2D finer;
layout(location = 0) out vec4 halved;

void main() { halved = four_taps(finer, gl_FragCoord.xy * 2.0, 0.75); }
