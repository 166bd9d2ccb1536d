#version 460
// DoF composite: blends the blurred far and near fields with the sharp image.
#include "fields.glsl"
#include "post/taps.glsl"

layout(constant_id = 0) const bool IS_TRANSPARENT = false;
layout(set = 2, binding = 0) uniform texture2D radiance;
layout(set = 2, binding = 1) uniform texture2D far_blur;
layout(set = 2, binding = 2) uniform texture2D near_blur;
layout(set = 2, binding = 3) uniform texture2D coverage;
layout(location = 0) out vec4 joined;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord);
    vec2 texel = 0.5 * gl_FragCoord.xy;
    vec4 far = tap(far_blur, texel), near = tap(near_blur, texel);
    vec2 covered = IS_TRANSPARENT ? tap(coverage, texel).xy : vec2(far.a, near.a);
    float blurred = far.a > 0.0 ? blurriness(abs(circle_at(pixel))) : 0.0;
    vec4 behind = mix(finite(texelFetch(radiance, pixel, 0)), vec4(far.rgb, covered.x) / max(far.a, 1e-9), blurred);
    joined = vec4(near.rgb, covered.y) + (1.0 - near.a) * behind;
}
