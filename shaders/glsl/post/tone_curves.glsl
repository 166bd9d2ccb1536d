// Tone mapping curves, from linear radiance to linear display values.
#include "lib/math.glsl"

// Khronos PBR Neutral, 2024.
vec3 neutral(vec3 color) {
    const float REFLECTANCE = 0.04, KNEE = 0.8 - REFLECTANCE, DESATURATION = 0.15;
    float min_channel = min(color.r, min(color.g, color.b));
    color -= min_channel < 2.0 * REFLECTANCE ? min_channel - square(min_channel) / (4.0 * REFLECTANCE) : REFLECTANCE;
    float peak = largest(color);
    if (peak <= KNEE) return color;
    float new_peak = 1.0 - square(1.0 - KNEE) / (peak + 1.0 - 2.0 * KNEE);
    return mix(vec3(new_peak), color * new_peak / peak, 1.0 / (DESATURATION * (peak - new_peak) + 1.0));
}

// Stephen Hill's fit of the ACES rendering and output transforms. The matrices are written by rows.
vec3 aces(vec3 color) {
    vec3 v = color * mat3(0.59719, 0.35458, 0.04823, 0.076, 0.90834, 0.01566, 0.0284, 0.13383, 0.83777);
    v = (v * (v + 0.0245786) - 0.000090537) / (v * (0.983729 * v + 0.432951) + 0.238081);
    return v * mat3(1.60475, -0.53108, -0.07367, -0.10208, 1.10813, -0.00605, -0.00327, -0.07276, 1.07602);
}

// Troy Sobotka's AgX, with Benjamin Wrensch's polynomial for its curve, 2023.
vec3 agx(vec3 color) {
    const mat3 INSET = mat3(0.8424791, 0.0423282, 0.0423757, 0.0784336, 0.8784686, 0.0784336, 0.0792237, 0.0791661, 0.8791430);
    const float LOWEST_STOP = -12.47393, HIGHEST_STOP = 4.026069;
    vec3 x = saturate((log2(max(INSET * color, 1e-10)) - LOWEST_STOP) / (HIGHEST_STOP - LOWEST_STOP));
    vec3 curved = (((((15.5 * x - 40.14) * x + 31.96) * x - 6.868) * x + 0.4298) * x + 0.1191) * x - 0.00232;
    return pow(max(inverse(INSET) * curved, 0.0), vec3(2.2));
}
