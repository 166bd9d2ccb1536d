#version 460
// Tone mapping, with the bloom composite, auto exposure's gain and color grading.
#include "lib/samplers.glsl"
#include "post/bloom/composite.glsl"
#include "grading.glsl"
#include "output.glsl"
#include "tone_curves.glsl"

const int NEUTRAL = 0, ACES = 1, AGX = 2, CLAMPED = 3;

// Past the last curve, radiance is left as it is.
layout(constant_id = 1) const int CURVE = NEUTRAL;
layout(set = 2, binding = 0) uniform texture2D radiance;
layout(set = 2, binding = 8) uniform Metered { float gain; };
layout(location = 0) out vec4 shown;

void main() {
    vec4 covered = with_bloom(texelFetch(radiance, ivec2(gl_FragCoord), 0), gain);
    float alpha = saturate(covered.a);
    // Alpha below one 8-bit step rounds to 0, so its color fades out too, and does not depend on rounding.
    float min_alpha = CURVE <= CLAMPED ? 1.0 / 255.0 : 0.0;
    vec3 color = storable(without_coverage(vec4(covered.rgb, max(alpha, min_alpha))));
    color = grade_radiance(color * gain);
    color = CURVE == NEUTRAL ? neutral(color) : CURVE == ACES ? aces(color) : CURVE == AGX ? agx(color) : color;
    if (CURVE <= CLAMPED) color = grade_display(saturate(color));
    shown = encoded(color, alpha);
}
