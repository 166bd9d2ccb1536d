// Anisotropic GGX, for brushed surfaces: KHR_materials_anisotropy.
#include "lib/detail/pbr.glsl"

const int ANISOTROPY_TAPS = 12;

struct Anisotropy {
    // Its columns are the rough direction, the smooth one and the normal.
    mat3 frame;
    // Along those two.
    vec2 alpha;
};

Anisotropy anisotropy_of(Surface surface, vec3 rough_direction, float strength) {
    vec3 across = normalize_or(cross(surface.normal, rough_direction), vec3(0.0));
    float alpha = square(max(surface.roughness, MIN_ROUGHNESS));
    if (across == vec3(0.0)) {
        across = normalize_or(cross(surface.normal, vec3(0.0, 1.0, 0.0)), vec3(1.0, 0.0, 0.0));
        strength = 0.0;
    }
    return Anisotropy(mat3(cross(across, surface.normal), across, surface.normal), vec2(mix(alpha, 1.0, square(strength)), alpha));
}

// The roughness of the isotropic lobe that loses as much light to masking.
float mean_roughness(Anisotropy anisotropy) { return sqrt(length(anisotropy.alpha) * sqrt(0.5)); }

// D times V. Burley, "Physically-Based Shading at Disney", 2012; Heitz, 2014.
float specular_dv(Anisotropy anisotropy, vec3 to_eye, vec3 to_light, vec3 halfway) {
    vec3 stretch = vec3(anisotropy.alpha, 1.0);
    vec3 v = to_eye * anisotropy.frame, l = to_light * anisotropy.frame, h = halfway * anisotropy.frame / stretch;
    float distribution = 1.0 / (PI * anisotropy.alpha.x * anisotropy.alpha.y * square(dot(h, h)));
    return distribution * 0.5 / max(saturate(l.z) * length(v * stretch) + abs(v.z) * length(l * stretch), 1e-7);
}

// Anisotropic IBL as a row of isotropic lobes, whose slopes are evenly spaced quantiles of GGX's.
vec3 anisotropic_reflection(Surface surface, Anisotropy anisotropy, vec3 to_eye) {
    float spread = sqrt(max(square(anisotropy.alpha.x) - square(anisotropy.alpha.y), 0.0));
    float roughness = sqrt(max(anisotropy.alpha.y, spread / float(ANISOTROPY_TAPS)));
    float lean = prefiltered_dfg(abs(dot(anisotropy.frame[2], to_eye)), roughness).w;
    vec4 sum = vec4(0.0);
    for (int tap = 0; tap < ANISOTROPY_TAPS; tap++) {
        float quantile = 2.0 * (float(tap) + 0.5) / float(ANISOTROPY_TAPS) - 1.0;
        vec3 facet = anisotropy.frame[2] + anisotropy.frame[0] * spread * quantile * inversesqrt(1.0 - square(quantile));
        vec3 direction = normalize_or(mix(anisotropy.frame[2], reflect(-to_eye, normalize(facet)), lean), anisotropy.frame[2]);
        float n_dot_l = saturate(dot(direction, anisotropy.frame[2]));
        float weight = max(dot(facet, to_eye), 0.0) * n_dot_l / (n_dot_l + smith_term(n_dot_l, anisotropy.alpha.x)) + 1e-6;
        sum += vec4(environment_reflection(direction, roughness), 1.0) * weight;
    }
    return sum.rgb / sum.a;
}
