// Lays the light that the lens scatters over the picture, as the tone map reads it.
#include "threshold.glsl"
#include "lib/samplers.glsl"

layout(constant_id = 7) const bool HAS_BLOOM = false;
layout(set = 2, binding = 20) uniform texture2D bloom;
layout(set = 2, binding = 21) uniform BloomComposite {
    // From the picture's pixels to the veil's coordinates.
    vec2 scale;
    // `share` of the part that this cut keeps is in the veil, and so leaves its own pixel.
    vec2 cut;
    float share;
} bloom_composite;

vec4 with_bloom(vec4 covered, float gain) {
    if (!HAS_BLOOM) return covered;
    vec3 scattered = textureLod(sampler2D(bloom, linear_clamp), gl_FragCoord.xy * bloom_composite.scale, 0.0).rgb;
    vec3 own = storable(covered.rgb);
    // Over a transparent background, light covers as much as it is bright.
    float alpha = covered.a + (1.0 - covered.a) * saturate(gain * largest(scattered));
    return vec4(own - bloom_composite.share * bright_part(own, bloom_composite.cut / gain) + scattered, alpha);
}
