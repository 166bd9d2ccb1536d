// PBR shading: a GGX specular lobe over a Lambertian base, which gets the energy that the lobe leaves.
#include "lib/brdf.glsl"
#include "lib/surface.glsl"
#include "lib/indirect.glsl"
#pragma lavis_input(ibl: Ibl = dfg_lut)

layout(set = 0, binding = 10) uniform texture2D dfg_lut;

// Reflectance at any angle is `f0`, plus each of the others times its Fresnel weight.
struct Fresnel {
    vec3 f0, metal, dielectric;
};

// All about a surface's reflection that does not depend on the light.
struct Brdf {
    vec3 normal, to_eye;
    float n_dot_v, roughness;
    // With energy compensation for multiple scattering among the microfacets.
    Fresnel fresnel;
    // What each lobe reflects of uniform light.
    vec3 specular_albedo, diffuse_albedo;
    // The specular lobe's mean direction.
    vec3 reflected;
};

Fresnel metal_fresnel(vec3 color) { return Fresnel(color, 1.0 - color, vec3(0.0)); }

Fresnel dielectric_fresnel(vec3 f0, float grazing) { return Fresnel(f0, vec3(0.0), grazing - f0); }

// `weights` are for the three parts.
vec3 fresnel_sum(Fresnel fresnel, vec3 weights) { return mat3(fresnel.f0, fresnel.metal, fresnel.dielectric) * weights; }

vec3 fresnel_at(Fresnel fresnel, float cosine) { return fresnel_sum(fresnel, vec3(1.0, schlick_weight(cosine), dielectric_weight(cosine))); }

// Of the light that one bounce loses, each further bounce keeps the mean reflectance: a geometric series.
// Fdez-Agüera, 2019; scaling the first bounce's lobe by it is from Turquin, 2019.
vec3 multiscatter_gain(Fresnel fresnel, float single_scatter) {
    return 1.0 / (1.0 - fresnel_sum(fresnel, vec3(1.0, MEAN_SCHLICK_WEIGHT, MEAN_DIELECTRIC_WEIGHT)) * (1.0 - single_scatter));
}

// See `dfg_lut.frag`.
vec4 prefiltered_dfg(float n_dot_v, float roughness) {
    return textureLod(sampler2D(dfg_lut, linear_clamp), dfg_lut_uv(n_dot_v, roughness), 0.0);
}

Brdf brdf_of(Surface surface, vec3 to_eye, Fresnel dielectric, Fresnel metal) {
    Brdf brdf;
    brdf.normal = surface.normal;
    brdf.to_eye = to_eye;
    brdf.n_dot_v = clamp(abs(dot(surface.normal, to_eye)), 1e-4, 1.0);
    brdf.roughness = surface.roughness;
    vec4 table = prefiltered_dfg(brdf.n_dot_v, surface.roughness);
    vec3 of_dielectric = multiscatter_gain(dielectric, table.x) * (1.0 - surface.metallic), of_metal = multiscatter_gain(metal, table.x) * surface.metallic;
    brdf.fresnel = Fresnel(
        dielectric.f0 * of_dielectric + metal.f0 * of_metal,
        dielectric.metal * of_dielectric + metal.metal * of_metal,
        dielectric.dielectric * of_dielectric + metal.dielectric * of_metal);
    brdf.specular_albedo = fresnel_sum(brdf.fresnel, table.xyz);
    brdf.diffuse_albedo = surface.color * max(1.0 - surface.metallic - largest(fresnel_sum(dielectric, table.xyz) * of_dielectric), 0.0);
    brdf.reflected = normalize_or(mix(surface.normal, reflect(-to_eye, surface.normal), table.w), surface.normal);
    return brdf;
}

Brdf brdf_of(Surface surface, vec3 to_eye) {
    return brdf_of(surface, to_eye, dielectric_fresnel(vec3(DIELECTRIC_REFLECTANCE), 1.0), metal_fresnel(surface.color));
}

// D times V.
float specular_dv(Brdf brdf, float n_dot_l, vec3 halfway) {
    float alpha = square(max(brdf.roughness, MIN_ROUGHNESS));
    return ggx_distribution(saturate(dot(brdf.normal, halfway)), alpha) * smith_visibility(n_dot_l, brdf.n_dot_v, alpha);
}

vec3 evaluate_brdf(Brdf brdf, float specular_dv, vec3 halfway) {
    return brdf.diffuse_albedo * (1.0 / PI) + specular_dv * fresnel_at(brdf.fresnel, saturate(dot(brdf.to_eye, halfway)));
}

// The radiance toward the eye for each lux that arrives from `to_light`.
vec3 pbr_direct(Brdf brdf, vec3 to_light) {
    vec3 halfway = normalize_or(brdf.to_eye + to_light, brdf.normal);
    float n_dot_l = saturate(dot(brdf.normal, to_light));
    return evaluate_brdf(brdf, specular_dv(brdf, n_dot_l, halfway), halfway) * n_dot_l;
}

vec3 pbr_indirect(Surface surface, Brdf brdf, vec2 pixel) {
    vec3 specular = brdf.specular_albedo * indirect_specular(surface, pixel, brdf.reflected, brdf.roughness);
    vec3 diffuse = brdf.diffuse_albedo * indirect_diffuse(surface, pixel);
    return (specular + diffuse) * surface.occlusion;
}
