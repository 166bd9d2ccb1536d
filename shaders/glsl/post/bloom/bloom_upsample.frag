#version 460
// Bloom upsample: this level, blurred and weighted, plus the sum of the coarser ones.
#include "post/taps.glsl"

layout(constant_id = 0) const bool HAS_COARSER = true;
layout(push_constant) uniform Push { float weight; };
layout(set = 2, binding = 0) uniform texture2D level;
layout(set = 2, binding = 1) uniform texture2D coarser;
layout(location = 0) out vec4 sum;

void main() {
    sum = weight * four_taps(level, gl_FragCoord.xy, 0.5);
    if (HAS_COARSER) sum += tap(coarser, gl_FragCoord.xy * 0.5);
}
