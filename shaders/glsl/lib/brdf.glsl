// The BRDF: GGX microfacet distribution (D), Smith visibility (V) and Fresnel (F). `alpha` is roughness squared.
#include "math.glsl"
#include "surface.glsl"

const float DEFAULT_IOR = 1.5;
// Below this, a punctual light's highlight is smaller than a pixel.
const float MIN_ROUGHNESS = 0.045;
// The DFG LUT's side, in texels.
const uint DFG_LUT_SIZE = 32;

// Trowbridge and Reitz, 1975; Walter et al., 2007.
float ggx_distribution(float n_dot_h, float alpha) {
    return square(alpha) / (PI * square(1.0 - square(n_dot_h) + square(n_dot_h * alpha)));
}

// n·v times (1 + 2Λ), with Smith's Λ for GGX.
float smith_term(float cosine, float alpha) { return sqrt(mix(square(cosine), 1.0, square(alpha))); }

// Height-correlated Smith masking over 4 (n·l)(n·v). Heitz, 2014.
float smith_visibility(float n_dot_l, float n_dot_v, float alpha) {
    return 0.5 / max(n_dot_l * smith_term(n_dot_v, alpha) + n_dot_v * smith_term(n_dot_l, alpha), 1e-7);
}

// The Fresnel weight that blends F0 to 1. Schlick, 1994.
float schlick_weight(float cosine) {
    float grazing = saturate(1.0 - cosine);
    return square(square(grazing)) * grazing;
}

// The same for glass, from Fresnel's own equations, since Schlick's curve is a fifth too low at 60°.
float dielectric_weight(float cosine) {
    float g = sqrt(square(DEFAULT_IOR) - 1.0 + square(cosine)), sum = g + cosine, difference = g - cosine;
    float above = cosine * sum - 1.0, below = cosine * difference + 1.0;
    float reflectance = 0.5 * square(difference) * (square(below) + square(above)) / square(sum * below);
    return saturate((reflectance - DIELECTRIC_REFLECTANCE) * (1.0 / (1.0 - DIELECTRIC_REFLECTANCE)));
}

// The cosine-weighted means of those two.
const float MEAN_SCHLICK_WEIGHT = 1.0 / 21.0;
const float MEAN_DIELECTRIC_WEIGHT = 0.054;

float f0_of_ior(float ior) { return square((ior - 1.0) / (ior + 1.0)); }

vec3 schlick_fresnel(vec3 reflectance, float cosine) { return mix(reflectance, vec3(1.0), schlick_weight(cosine)); }

// The LUT's u is the square root of n·v, and its v is roughness. The outer texels' centres are 0 and 1.
vec2 dfg_lut_uv(float n_dot_v, float roughness) {
    return (vec2(sqrt(n_dot_v), roughness) * float(DFG_LUT_SIZE - 1) + 0.5) / float(DFG_LUT_SIZE);
}
