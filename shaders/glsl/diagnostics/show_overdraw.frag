#version 460
// Debug view of overdraw.
#include "swatches.glsl"

layout(set = 2, binding = 0) uniform texture2D counts;

void main() { shown = vec4(swatch_of_count(uint(texelFetch(counts, ivec2(gl_FragCoord), 0).x + 0.5)), 1.0); }
