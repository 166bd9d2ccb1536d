// Charlie sheen. Estevez and Kulla, "Production Friendly Microfacet Sheen BRDF", 2017, as KHR_materials_sheen has it.
#include "lib/math.glsl"

// Below this the fit of the masking term fails.
const float MIN_SHEEN_ROUGHNESS = 0.07;

float sheen_exponent(float cosine, float alpha) {
    float smoothness = square(1.0 - alpha);
    vec4 fit = mix(vec4(21.5473, 3.82987, 0.19823, -1.97760), vec4(25.3245, 3.32435, 0.16801, -1.27393), smoothness);
    return fit.x / (1.0 + fit.y * pow(max(cosine, 1e-6), fit.z)) + fit.w * cosine + mix(-4.32054, -4.85967, smoothness);
}

float sheen_lambda(float cosine, float alpha) {
    float low = sheen_exponent(min(cosine, 1.0 - cosine), alpha);
    return exp(cosine < 0.5 ? low : 2.0 * sheen_exponent(0.5, alpha) - low);
}

// The BRDF times n·l.
float sheen_lobe(float n_dot_l, float n_dot_v, float n_dot_h, float roughness) {
    float alpha = square(max(roughness, MIN_SHEEN_ROUGHNESS));
    float distribution = (2.0 + 1.0 / alpha) * pow(max(1.0 - square(n_dot_h), 1e-9), 0.5 / alpha) / (2.0 * PI);
    float masking = 1.0 / (1.0 + sheen_lambda(n_dot_v, alpha) + sheen_lambda(n_dot_l, alpha));
    return n_dot_l > 0.0 ? distribution * masking / (4.0 * max(n_dot_v, 1e-3)) : 0.0;
}
