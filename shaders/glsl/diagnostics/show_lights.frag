#version 460
// Debug view of the lamps that each pixel tries.
#include "lamp_count.glsl"
#include "swatches.glsl"

void main() { shown = with_relief(swatch_of_count(lamps_tried_at(ivec2(gl_FragCoord)))); }
