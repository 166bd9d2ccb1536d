// Thin-film iridescence: KHR_materials_iridescence.
// Belcour and Barla, "A Practical Extension to Microfacet Theory for the Modeling of Varying Iridescence", 2017.
#include "lib/brdf.glsl"

// The eye's response to one order of interference: the Fourier transform of Gaussians fitted to the CIE curves.
vec3 interference(float path_nanometres, vec3 shift) {
    const vec3 HEIGHT = vec3(5.4856, 4.4201, 5.2481), PLACE = vec3(1.6810, 1.7953, 2.2084), VARIANCE = vec3(4.3278, 9.3046, 6.6121) * 1e-3;
    // The second hump of X.
    const float X_HEIGHT = 0.97470, X_PLACE = 2.2399, X_VARIANCE = 4.5282e-3;
    const mat3 RGB_FROM_XYZ = mat3(3.2404542, -0.9692660, 0.0556434, -1.5371385, 1.8760108, -0.2040259, -0.4985314, 0.0415560, 1.0572252);
    float phase = 2.0 * PI * path_nanometres * 1e-3;
    vec3 xyz = HEIGHT * sqrt(VARIANCE) * cos(PLACE * phase + shift) * exp(-VARIANCE * square(phase));
    xyz.x += X_HEIGHT * sqrt(X_VARIANCE) * cos(X_PLACE * phase + shift.x) * exp(-X_VARIANCE * square(phase));
    return RGB_FROM_XYZ * xyz / (HEIGHT.y * sqrt(VARIANCE.y));
}

// The reflectance of a film on a base whose bare F0 is `f0`.
vec3 film_reflectance(float cosine, float film_ior, float nanometres, vec3 f0) {
    // A film of no thickness is air.
    float ior = mix(1.0, film_ior, smoothstep(0.0, 30.0, nanometres));
    float inner_cosine = sqrt(saturate(1.0 - (1.0 - square(cosine)) / square(ior)));
    vec3 root = sqrt(clamp(f0, 0.0, 0.9999)), base_ior = (1.0 + root) / (1.0 - root);
    vec3 contrast = (base_ior - ior) / (base_ior + ior);
    float top = min(schlick_fresnel(vec3(f0_of_ior(ior)), cosine).x, 0.9999);
    vec3 bottom = schlick_fresnel(contrast * contrast, inner_cosine);

    // Airy summation. The phase shifts by π on reflection from a denser medium.
    vec3 shift = PI * step(0.0, -contrast) + PI, round_trip = sqrt(top * bottom);
    vec3 from_below = square(1.0 - top) * bottom / (1.0 - top * bottom);
    vec3 reflectance = top + from_below, strength = from_below - (1.0 - top);
    for (int order = 1; order <= 2; order++) {
        strength *= round_trip;
        reflectance += 2.0 * strength * interference(order * 2.0 * ior * nanometres * inner_cosine, order * shift);
    }
    return saturate(reflectance);
}
