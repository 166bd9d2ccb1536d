// Forward shading of a layered material, under IBL and the light loop.
#include "layers.glsl"

vec3 pbr_indirect(Surface surface, LayeredBsdf bsdf, vec2 pixel) {
    Brdf base = bsdf.base;
    vec3 reflection = HAS_FEATURE(bsdf, FEATURE_ANISOTROPY) ? anisotropic_reflection(surface, bsdf.anisotropy, base.to_eye) : environment_reflection(base.reflected, base.roughness);
    reflection = correct_specular(reflection, surface, pixel, base.reflected, base.roughness);
    vec3 radiance = bsdf.under_sheen * (base.specular_albedo * reflection + base.diffuse_albedo * indirect_diffuse(surface, pixel));
    if (HAS_FEATURE(bsdf, FEATURE_COAT)) radiance += bsdf.coating * bsdf.coat.specular_albedo * indirect_specular(surface, pixel, bsdf.coat.reflected, bsdf.coat.roughness);
    if (HAS_FEATURE(bsdf, FEATURE_DIFFUSE_TRANSMISSION)) {
        Surface far_side = surface;
        far_side.normal = -surface.normal;
        radiance += bsdf.translucent * indirect_diffuse(far_side, pixel);
    }
    if (HAS_FEATURE(bsdf, FEATURE_SHEEN)) {
        // The lobe is about as wide as a matte one.
        vec4 entry = sheen_dfg(bsdf);
        vec3 toward = normalize_or(base.to_eye - base.normal * dot(base.normal, base.to_eye), vec3(0.0));
        surface.normal = normalize_or(toward * entry.y + base.normal * entry.z, base.normal);
        radiance += bsdf.sheen * entry.x * indirect_diffuse(surface, pixel);
    }
    return radiance * surface.occlusion;
}

#define SHADED_BSDF LayeredBsdf
#define LAYERED_SHADING
#include "lib/shade.glsl"

// All light toward the eye but what is transmitted from behind.
vec3 shade_layers(Surface surface, LayeredBsdf bsdf, vec3 emission, vec2 pixel) {
    return shade_bsdf(surface, bsdf, pixel) + emission * bsdf.under_coat;
}
