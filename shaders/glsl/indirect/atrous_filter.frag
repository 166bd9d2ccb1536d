#version 460
// The denoiser's spatial half: one step of an à-trous wavelet filter. It stays on one surface, and stops at a
// difference that is larger than the noise. Dammertz et al., "Edge-Avoiding À-Trous Wavelet Transform", 2010.
#include "gathered.glsl"
#include "lib/math.glsl"

layout(constant_id = 0) const bool IS_SPECULAR = false;
layout(push_constant) uniform Push {
    float stride;
    // From tap to tap, in texels.
    int spacing;
    // Whether it is one of the first two steps.
    uint is_early;
    // The last step takes a fraction of IBL out of the light, and leaves that fraction in alpha.
    uint is_last;
};
layout(set = 2, binding = 0) uniform texture2D noisy_light;
layout(set = 2, binding = 1) uniform texture2D noisy_open;
layout(set = 2, binding = 2) uniform texture2D noisy_shape;
layout(set = 2, binding = 3) uniform utexture2D guides;
layout(location = 0) out vec4 light;
layout(location = 1) out vec4 open;
layout(location = 2) out vec4 shape;

// A difference of this many standard errors is taken to be real.
const float SIGNIFICANCE = 3.0;
// A relative difference this small is smoothed while history is short. The errors come out too small once the taps overlap.
const float SLIGHT = 0.04;
// A standard error of this fraction of the light shows as blotches.
const float NOISY = 0.12;
// One of this fraction does not, and more blur would only wash out shadows.
const float CLEAN = 0.012;

float ibl_fraction(Gathered a, Gathered b) { return control_weight((a.light.w + b.light.w) / max(luminance(a.open.rgb + b.open.rgb), 1e-10)); }

void main() {
    ivec2 texel = ivec2(gl_FragCoord), size = textureSize(guides, 0);
    Guide here = read_guide(guides, texel);
    light = open = shape = vec4(0.0);
    if (!here.is_present) return;
    Gathered own = READ_GATHERED(noisy_light, noisy_open, noisy_shape, texel);
    float tolerance = 0.5 * texel_width(here.position, stride), total = own.shape.w, variance = square(own.open.w * total);
    // A reflection may be blurred by a part of its own blur, and a little more while it has few samples.
    // Matte light is blurred until it is clean, which the first steps cannot know.
    float reach = IS_SPECULAR ? saturate(own.shape.x * (0.5 + 2.0 / own.shape.w) / spacing - 0.25) : saturate(own.open.w / (CLEAN * luminance(own.light.rgb) + 1e-10) - 1.0 + 2.0 * is_early);
    // A moulding or a leaf has too few texels of its own, so while it is noisy it takes light from any that are near.
    float noise = IS_SPECULAR ? 0.0 : saturate(own.open.w * sqrt(float(spacing)) / (NOISY * luminance(own.light.rgb) + 1e-10) - 1.0);
    float sharpness = IS_SPECULAR ? 1.0 / (0.002 + 0.5 * square(square(here.roughness))) : mix(8.0, 1.5, noise);
    tolerance *= 1.0 + noise * spacing;
    float slight = SLIGHT * min(16.0 / own.shape.w, 1.0);
    // The edge of a toon band wanders with the least noise, so there smoothness counts for more than detail.
    if (!IS_SPECULAR && here.roughness > 0.5) reach = slight = 1.0;
    light = own.light * total;
    open = own.open * total;
    shape = own.shape * total;
    for (int i = 0; i < 8 && reach > 0.0; i++) {
        ivec2 offset = ivec2((i + i / 4) % 3, (i + i / 4) / 3) - 1, other = clamp(texel + offset * spacing, ivec2(0), size - 1);
        Guide there = read_guide(guides, other);
        Gathered tap = READ_GATHERED(noisy_light, noisy_open, noisy_shape, other);
        // Both errors count alike, so that the filter moves no light out of the picture.
        float difference = luminance(tap.light.rgb - own.light.rgb - ibl_fraction(own, tap) * (tap.open.rgb - own.open.rgb)) / (SIGNIFICANCE * length(vec2(tap.open.w, own.open.w)) + slight * luminance(tap.light.rgb + own.light.rgb) + 1e-10);
        float unlike = square(difference) + sharpness * (1.0 - dot(here.normal, there.normal)) + (IS_SPECULAR ? 10.0 * abs(here.roughness - there.roughness) : 0.0);
        float weight = reach * exp2(-float(abs(offset.x) + abs(offset.y)) - 1.44 * unlike) * plane_weight(there.position - here.position, here.normal, tolerance);
        // Weighting by history length lets a disoccluded texel take light from older ones.
        weight = other == texel + offset * spacing ? weight * tap.shape.w : 0.0;
        light += tap.light * weight;
        open += tap.open * weight;
        shape += tap.shape * weight;
        variance += square(tap.open.w * weight);
        total += weight;
    }
    light /= total;
    open = vec4(open.rgb, sqrt(variance)) / total;
    shape /= total;

    float fraction = control_weight(light.w / max(luminance(open.rgb), 1e-10)) * is_last;
    // The gradient becomes a fraction of the light.
    if (!IS_SPECULAR) shape.xyz *= mix(1.0, (1.0 - fraction) / max(luminance(light.rgb), 1e-7), is_last != 0);
    light = mix(light, vec4(light.rgb - fraction * open.rgb, fraction), bvec4(is_last != 0));
}
