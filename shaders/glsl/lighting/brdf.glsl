// The metallic-roughness BRDF of glTF 2.0, appendix B. `alpha` is roughness squared.
#include "common/math.glsl"

const float DIELECTRIC_REFLECTANCE = 0.04;
// Below this a light with no extent has a highlight too small to land on a pixel.
const float SMOOTHEST = 0.045;

// Trowbridge and Reitz, 1975; Walter et al., 2007.
float ggx_distribution(float n_dot_h, float alpha) {
    return square(alpha) / (PI * square(square(n_dot_h) * (square(alpha) - 1.0) + 1.0));
}

// Height-correlated Smith masking over 4 (n·l)(n·v). Heitz, 2014.
float smith_visibility(float n_dot_l, float n_dot_v, float alpha) {
    float from_view = n_dot_l * sqrt(mix(square(n_dot_v), 1.0, square(alpha)));
    float from_light = n_dot_v * sqrt(mix(square(n_dot_l), 1.0, square(alpha)));
    return 0.5 / max(from_view + from_light, 1e-7);
}

// Schlick, 1994.
vec3 schlick_fresnel(vec3 reflectance, float cosine) {
    float grazing = saturate(1.0 - cosine);
    return mix(reflectance, vec3(1.0), square(square(grazing)) * grazing);
}
