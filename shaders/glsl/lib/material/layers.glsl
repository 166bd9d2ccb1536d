// A material with glTF's extensions. From the top: a clear coat, sheen, a thin film, and a base that may let light
// through. Each gets the light that those above it leave. A pipeline holds only the layers that its material has.
#include "lib/material.glsl"
#include "anisotropy.glsl"
#include "sheen.glsl"
#include "iridescence.glsl"

layout(set = 2, binding = 0) uniform texture2D sheen_lut;

struct LayeredBsdf {
    uint features;
    Brdf coat, base;
    Anisotropy anisotropy;
    // The coat's strength, and the sheen's color with the coat above it.
    float coating;
    vec3 sheen;
    float sheen_roughness;
    // The fractions of light that get under the coat, and under the sheen too.
    float under_coat, under_sheen;
    // The color of what passes through the base, and how widely it is scattered.
    vec3 transmitted;
    float transmission_alpha;
    // The albedo of the matte lobe on the far side.
    vec3 translucent;
};

// See `dfg_lut.frag`.
vec4 sheen_dfg(LayeredBsdf bsdf) {
    return textureLod(sampler2D(sheen_lut, linear_clamp), dfg_lut_uv(bsdf.base.n_dot_v, bsdf.sheen_roughness), 0.0);
}

// Iridescence is evaluated at n·v, and not for each microfacet. `texels` are those of its strength and its thickness.
Fresnel with_iridescence(SurfacePoint point, vec2 texels, Fresnel bare, float n_dot_v) {
    float nanometres = mix(MATERIAL_AT(point).layers.film_thickness.x, MATERIAL_AT(point).layers.film_thickness.y, texels.y);
    float strength = MATERIAL_AT(point).layers.film * texels.x * float(nanometres > 0.0);
    vec3 film = film_reflectance(n_dot_v, MATERIAL_AT(point).layers.film_ior, nanometres, bare.f0);
    return Fresnel(mix(bare.f0, film, strength), bare.metal * (1.0 - strength), bare.dielectric * (1.0 - strength));
}

Anisotropy material_anisotropy(SurfacePoint point, Surface surface) {
    vec3 texel = READ_MAP(point, MAP_ANISOTROPY).rgb * vec3(1.0, HAS_MAP(point, MAP_ANISOTROPY) ? 1.0 : 0.5, 1.0);
    vec2 turn = MATERIAL_AT(point).layers.grain_turn, along = mat2(turn, -turn.y, turn.x) * (texel.xy * 2.0 - 1.0);
    return anisotropy_of(surface, tangent_frame(point) * vec3(along, 0.0), MATERIAL_AT(point).layers.grain * texel.z);
}

Brdf base_brdf(SurfacePoint point, Surface surface, vec3 to_eye, vec4 specular_texel, vec2 film_texels) {
    Fresnel dielectric = dielectric_fresnel(vec3(DIELECTRIC_REFLECTANCE), 1.0), metal = metal_fresnel(surface.color);
    if (HAS_FEATURE(point, FEATURE_SPECULAR)) {
        float strength = MATERIAL_AT(point).layers.specular * specular_texel.a;
        vec3 tint = MATERIAL_AT(point).layers.specular_color * specular_texel.rgb;
        dielectric = dielectric_fresnel(min(f0_of_ior(MATERIAL_AT(point).layers.ior) * tint, 1.0) * strength, strength);
    }
    if (HAS_FEATURE(point, FEATURE_IRIDESCENCE)) {
        float n_dot_v = abs(dot(surface.normal, to_eye));
        dielectric = with_iridescence(point, film_texels, dielectric, n_dot_v);
        metal = with_iridescence(point, film_texels, metal, n_dot_v);
    }
    return brdf_of(surface, to_eye, dielectric, metal);
}

Brdf coat_brdf(SurfacePoint point, Surface surface, vec3 to_eye) {
    vec3 texel = READ_MAP(point, MAP_COAT_NORMAL).xyz;
    float scale = MATERIAL_AT(point).layers.coat_normal_scale;
    surface.normal = HAS_MAP(point, MAP_COAT_NORMAL) ? mapped_normal(point, MAP_COAT_NORMAL, texel, scale) : surface.geometric_normal;
    float roughness = MATERIAL_AT(point).layers.coat_roughness * READ_MAP(point, MAP_COAT_ROUGHNESS).g;
    surface.roughness = filtered_roughness(point, roughness, normal_map_variance(point, MAP_COAT_NORMAL, texel, scale));
    surface.color = vec3(0.0);
    surface.metallic = 0.0;
    return brdf_of(surface, to_eye);
}

// A facet bends light by (ior - 1) times its slope, once on the way in and once on the way out.
float transmission_alpha(SurfacePoint point, Surface surface) { return square(surface.roughness) * min(sqrt(2.0) * (MATERIAL_AT(point).layers.ior - 1.0), 1.0); }

LayeredBsdf evaluate_layers(SurfacePoint point, Surface surface, vec3 to_eye) {
    // A read takes derivatives, so none lies within a branch on a layer.
    vec4 specular_texel = vec4(READ_MAP(point, MAP_SPECULAR_COLOR).rgb, READ_MAP(point, MAP_SPECULAR).a);
    vec4 translucent_texel = vec4(READ_MAP(point, MAP_DIFFUSE_TRANSMISSION_COLOR).rgb, READ_MAP(point, MAP_DIFFUSE_TRANSMISSION).a);
    vec2 film_texels = vec2(READ_MAP(point, MAP_IRIDESCENCE).r, READ_MAP(point, MAP_IRIDESCENCE_THICKNESS).g);
    float coat_texel = READ_MAP(point, MAP_COAT).r, transmission_texel = READ_MAP(point, MAP_TRANSMISSION).r;
    LayeredBsdf bsdf;
    bsdf.features = point.features;
    bsdf.transmission_alpha = transmission_alpha(point, surface);
    bsdf.anisotropy = material_anisotropy(point, surface);
    if (HAS_FEATURE(point, FEATURE_ANISOTROPY)) surface.roughness = mean_roughness(bsdf.anisotropy);
    bsdf.base = base_brdf(point, surface, to_eye, specular_texel, film_texels);

    bsdf.coat = coat_brdf(point, surface, to_eye);
    bsdf.coating = HAS_FEATURE(point, FEATURE_COAT) ? MATERIAL_AT(point).layers.coat * coat_texel : 0.0;
    bsdf.under_coat = HAS_FEATURE(point, FEATURE_COAT) ? 1.0 - bsdf.coating * bsdf.coat.specular_albedo.x : 1.0;

    vec3 sheen_color = MATERIAL_AT(point).layers.sheen_color * READ_MAP(point, MAP_SHEEN_COLOR).rgb;
    bsdf.sheen = sheen_color * bsdf.under_coat;
    bsdf.sheen_roughness = MATERIAL_AT(point).layers.sheen_roughness * READ_MAP(point, MAP_SHEEN_ROUGHNESS).a;
    bsdf.under_sheen = bsdf.under_coat * (HAS_FEATURE(point, FEATURE_SHEEN) ? 1.0 - largest(sheen_color) * sheen_dfg(bsdf).x : 1.0);

    float transmission = HAS_FEATURE(point, FEATURE_GLASS) ? MATERIAL_AT(point).layers.transmission * transmission_texel : 0.0;
    bsdf.transmitted = bsdf.base.diffuse_albedo * transmission * bsdf.under_sheen;
    bsdf.base.diffuse_albedo *= 1.0 - transmission;
    bsdf.translucent = vec3(0.0);
    if (HAS_FEATURE(point, FEATURE_DIFFUSE_TRANSMISSION)) {
        float fraction = MATERIAL_AT(point).layers.diffuse_transmission * translucent_texel.a;
        vec3 color = MATERIAL_AT(point).layers.diffuse_transmission_color * translucent_texel.rgb;
        // Its color takes the place of the base color, under the same specular lobe.
        surface.color = vec3(1.0);
        bsdf.translucent = color * fraction * base_brdf(point, surface, to_eye, specular_texel, film_texels).diffuse_albedo * (1.0 - transmission) * bsdf.under_sheen;
        bsdf.base.diffuse_albedo *= 1.0 - fraction;
    }
    return bsdf;
}

// Rough transmission of a punctual light: the specular lobe, mirrored through the surface.
float rough_transmission_lobe(LayeredBsdf bsdf, vec3 to_light) {
    Brdf through = bsdf.base;
    through.roughness = sqrt(bsdf.transmission_alpha);
    vec3 mirrored = reflect(to_light, through.normal);
    float n_dot_l = saturate(dot(through.normal, mirrored));
    return specular_dv(through, n_dot_l, normalize_or(through.to_eye + mirrored, through.normal)) * n_dot_l;
}

vec3 pbr_direct(LayeredBsdf bsdf, vec3 to_light) {
    Brdf base = bsdf.base;
    vec3 halfway = normalize_or(base.to_eye + to_light, base.normal);
    float n_dot_l = saturate(dot(base.normal, to_light));
    float facets = HAS_FEATURE(bsdf, FEATURE_ANISOTROPY) ? specular_dv(bsdf.anisotropy, base.to_eye, to_light, halfway) : specular_dv(base, n_dot_l, halfway);
    vec3 radiance = bsdf.under_sheen * evaluate_brdf(base, facets, halfway) * n_dot_l;
    if (HAS_FEATURE(bsdf, FEATURE_ROUGH_TRANSMISSION)) radiance += bsdf.transmitted * rough_transmission_lobe(bsdf, to_light);
    if (HAS_FEATURE(bsdf, FEATURE_DIFFUSE_TRANSMISSION)) radiance += bsdf.translucent * saturate(-dot(base.normal, to_light)) / PI;
    if (HAS_FEATURE(bsdf, FEATURE_SHEEN)) radiance += bsdf.sheen * sheen_lobe(n_dot_l, base.n_dot_v, dot(base.normal, halfway), bsdf.sheen_roughness);
    if (HAS_FEATURE(bsdf, FEATURE_COAT)) radiance += bsdf.coating * pbr_direct(bsdf.coat, to_light);
    return radiance;
}
