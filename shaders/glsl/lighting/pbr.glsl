// Physically based shading.
#include "brdf.glsl"
#include "common/surface.glsl"
#include "environment.glsl"

// The radiance toward the eye for each lux that arrives from `to_light`.
vec3 pbr_direct(Surface surface, vec3 to_eye, vec3 to_light) {
    vec3 halfway = normalize_or(to_eye + to_light, surface.normal);
    float n_dot_l = saturate(dot(surface.normal, to_light)), n_dot_v = abs(dot(surface.normal, to_eye));
    float v_dot_h = dot(to_eye, halfway), alpha = square(max(surface.roughness, SMOOTHEST));
    float specular = ggx_distribution(saturate(dot(surface.normal, halfway)), alpha) * smith_visibility(n_dot_l, n_dot_v, alpha);
    vec3 dielectric = mix(surface.color / PI, vec3(specular), schlick_fresnel(vec3(DIELECTRIC_REFLECTANCE), v_dot_h));
    return mix(dielectric, specular * schlick_fresnel(surface.color, v_dot_h), surface.metallic) * n_dot_l;
}

vec3 pbr_ambient(Surface surface, vec3 to_eye) {
    // Rough surfaces gain little at grazing angles. Lagarde, "Adopting a physically based shading model", 2011.
    vec3 reflectance = mix(vec3(DIELECTRIC_REFLECTANCE), surface.color, surface.metallic);
    float grazing = schlick_fresnel(vec3(0.0), abs(dot(surface.normal, to_eye))).x;
    vec3 fresnel = mix(reflectance, max(reflectance, 1.0 - surface.roughness), grazing);
    vec3 specular = fresnel * environment_reflection(reflect(-to_eye, surface.normal), surface.roughness);
    vec3 diffuse = (1.0 - fresnel) * (1.0 - surface.metallic) * surface.color * environment_diffuse(surface.normal);
    return (specular + diffuse) * surface.occlusion;
}
