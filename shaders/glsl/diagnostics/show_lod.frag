#version 460
// Debug view of levels of detail. Neighboring clusters differ in brightness.
#include "swatches.glsl"

layout(location = 0) flat in uvec2 v_tag;

void main() { shown = with_relief(swatch(v_tag.x) * (1.0 - 0.45 * fract(0.618034 * float(v_tag.y % 4096)))); }
