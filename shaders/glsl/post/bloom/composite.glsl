// Bloom composite, which runs in the tone mapping pass.
#include "threshold.glsl"
#include "lib/samplers.glsl"

layout(constant_id = 7) const bool HAS_BLOOM = false;
layout(set = 2, binding = 20) uniform texture2D bloom;
layout(set = 2, binding = 21) uniform BloomComposite {
    // From screen pixels to the bloom image's uv.
    vec2 scale;
    // `fraction` of the light within this cut is in the bloom image, and is subtracted to conserve energy.
    vec2 cut;
    float fraction;
} bloom_composite;

vec4 with_bloom(vec4 covered, float gain) {
    if (!HAS_BLOOM) return covered;
    vec3 scattered = textureLod(sampler2D(bloom, linear_clamp), gl_FragCoord.xy * bloom_composite.scale, 0.0).rgb;
    vec3 own = storable(covered.rgb);
    // Over a transparent background, bloom adds alpha in proportion to its brightness.
    float alpha = covered.a + (1.0 - covered.a) * saturate(gain * largest(scattered));
    return vec4(own - bloom_composite.fraction * bright_part(own, bloom_composite.cut / gain) + scattered, alpha);
}
