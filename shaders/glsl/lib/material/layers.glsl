// A material with glTF's extensions. From the top: a clear coat, sheen, a thin film, and a base that may let light
// through. Each gets the light that those above it leave. A pipeline holds only the layers that its material has.
#include "lib/material.glsl"
#include "anisotropy.glsl"
#include "sheen.glsl"
#include "iridescence.glsl"

layout(set = 2, binding = 0) uniform texture2D sheen_lut;

struct LayeredBsdf {
    Brdf coat, base;
    Anisotropy grain;
    // The coat's strength, and the fuzz's color with the coat above it.
    float coating;
    vec3 sheen;
    float sheen_roughness;
    // The shares of light that get under the coat, and under the sheen too.
    float under_coat, under_sheen;
    // The color of what passes through the base, and how widely it is scattered.
    vec3 transmitted;
    float transmission_alpha;
};

// See `dfg_lut.frag`.
vec4 sheen_dfg(LayeredBsdf stack) {
    return textureLod(sampler2D(sheen_lut, linear_clamp), dfg_lut_uv(stack.base.n_dot_v, stack.sheen_roughness), 0.0);
}

// The film is seen at the angle of the surface as a whole, and not of each microfacet.
Fresnel under_film(Fresnel bare, float n_dot_v) {
    float strength = material.layers.film * read_map(MAP_IRIDESCENCE).r;
    float nanometres = mix(material.layers.film_thickness.x, material.layers.film_thickness.y, read_map(MAP_IRIDESCENCE_THICKNESS).g);
    strength *= float(nanometres > 0.0);
    vec3 film = film_reflectance(n_dot_v, material.layers.film_ior, nanometres, bare.f0);
    return Fresnel(mix(bare.f0, film, strength), bare.metal * (1.0 - strength), bare.dielectric * (1.0 - strength));
}

Anisotropy material_anisotropy(Surface surface) {
    vec3 texel = has_map(MAP_ANISOTROPY) ? read_map(MAP_ANISOTROPY).rgb : vec3(1.0, 0.5, 1.0);
    vec2 turn = material.layers.grain_turn, along = mat2(turn, -turn.y, turn.x) * (texel.xy * 2.0 - 1.0);
    return anisotropy_of(surface, tangent_frame() * vec3(along, 0.0), material.layers.grain * texel.z);
}

Brdf base_lobes(Surface surface, vec3 to_eye) {
    Fresnel dielectric = dielectric_fresnel(vec3(DIELECTRIC_REFLECTANCE), 1.0), metal = metal_fresnel(surface.color);
    if (has_feature(FEATURE_SPECULAR)) {
        float strength = material.layers.specular * read_map(MAP_SPECULAR).a;
        vec3 tint = material.layers.specular_color * read_map(MAP_SPECULAR_COLOR).rgb;
        dielectric = dielectric_fresnel(min(f0_of_ior(material.layers.ior) * tint, 1.0) * strength, strength);
    }
    if (has_feature(FEATURE_IRIDESCENCE)) {
        float n_dot_v = abs(dot(surface.normal, to_eye));
        dielectric = under_film(dielectric, n_dot_v);
        metal = under_film(metal, n_dot_v);
    }
    return lobes_of(surface, to_eye, dielectric, metal);
}

Brdf coat_lobes(Surface surface, vec3 to_eye) {
    vec3 mapped = face_side() * mapped_normal(read_map(MAP_COAT_NORMAL).xyz, material.layers.coat_normal_scale);
    surface.normal = has_map(MAP_COAT_NORMAL) ? mapped : surface.geometric_normal;
    float roughness = material.layers.coat_roughness * read_map(MAP_COAT_ROUGHNESS).g;
    surface.roughness = filtered_roughness(roughness, bumpiness(MAP_COAT_NORMAL, read_map(MAP_COAT_NORMAL).xyz, material.layers.coat_normal_scale));
    surface.color = vec3(0.0);
    surface.metallic = 0.0;
    return lobes_of(surface, to_eye);
}

LayeredBsdf material_stack(Surface surface) {
    vec3 to_eye = toward_eye(surface.position);
    LayeredBsdf stack;
    // A facet bends light by (ior - 1) times its slope, once on the way in and once on the way out.
    stack.transmission_alpha = square(surface.roughness) * min(sqrt(2.0) * (material.layers.ior - 1.0), 1.0);
    stack.grain = material_anisotropy(surface);
    if (has_feature(FEATURE_ANISOTROPY)) surface.roughness = mean_roughness(stack.grain);
    stack.base = base_lobes(surface, to_eye);

    stack.coat = coat_lobes(surface, to_eye);
    stack.coating = has_feature(FEATURE_COAT) ? material.layers.coat * read_map(MAP_COAT).r : 0.0;
    stack.under_coat = has_feature(FEATURE_COAT) ? 1.0 - stack.coating * stack.coat.specular_albedo.x : 1.0;

    vec3 fuzz = material.layers.sheen_color * read_map(MAP_SHEEN_COLOR).rgb;
    stack.sheen = fuzz * stack.under_coat;
    stack.sheen_roughness = material.layers.sheen_roughness * read_map(MAP_SHEEN_ROUGHNESS).a;
    stack.under_sheen = stack.under_coat * (has_feature(FEATURE_SHEEN) ? 1.0 - largest(fuzz) * sheen_dfg(stack).x : 1.0);

    float transmission = has_feature(FEATURE_GLASS) ? material.layers.transmission * read_map(MAP_TRANSMISSION).r : 0.0;
    stack.transmitted = stack.base.diffuse_albedo * transmission * stack.under_sheen;
    stack.base.diffuse_albedo *= 1.0 - transmission;
    return stack;
}

// A light behind frosted glass: the reflection's lobe, mirrored through the surface.
float shining_through(LayeredBsdf stack, vec3 to_light) {
    Brdf through = stack.base;
    through.roughness = sqrt(stack.transmission_alpha);
    vec3 mirrored = reflect(to_light, through.normal);
    float n_dot_l = saturate(dot(through.normal, mirrored));
    return microfacets(through, n_dot_l, normalize_or(through.to_eye + mirrored, through.normal)) * n_dot_l;
}

vec3 pbr_direct(LayeredBsdf stack, vec3 to_light) {
    Brdf base = stack.base;
    vec3 halfway = normalize_or(base.to_eye + to_light, base.normal);
    float n_dot_l = saturate(dot(base.normal, to_light));
    float facets = has_feature(FEATURE_ANISOTROPY) ? microfacets(stack.grain, base.to_eye, to_light, halfway) : microfacets(base, n_dot_l, halfway);
    vec3 radiance = stack.under_sheen * brdf(base, facets, halfway) * n_dot_l;
    if (has_feature(FEATURE_ROUGH_TRANSMISSION)) radiance += stack.transmitted * shining_through(stack, to_light);
    if (has_feature(FEATURE_SHEEN)) radiance += stack.sheen * sheen_lobe(n_dot_l, base.n_dot_v, dot(base.normal, halfway), stack.sheen_roughness);
    if (has_feature(FEATURE_COAT)) radiance += stack.coating * pbr_direct(stack.coat, to_light);
    return radiance;
}

vec3 pbr_ambient(Surface surface, LayeredBsdf stack) {
    Brdf base = stack.base;
    vec3 reflection = has_feature(FEATURE_ANISOTROPY) ? anisotropic_reflection(surface, stack.grain, base.to_eye) : environment_reflection(base.reflected, base.roughness);
    reflection = surrounded(reflection, surface, base.reflected, base.roughness);
    vec3 radiance = stack.under_sheen * (base.specular_albedo * reflection + base.diffuse_albedo * surrounding_diffuse(surface));
    if (has_feature(FEATURE_COAT)) radiance += stack.coating * stack.coat.specular_albedo * surrounding_reflection(surface, stack.coat.reflected, stack.coat.roughness);
    if (has_feature(FEATURE_SHEEN)) {
        // The lobe is about as wide as a matte one.
        vec4 entry = sheen_dfg(stack);
        vec3 toward = normalize_or(base.to_eye - base.normal * dot(base.normal, base.to_eye), vec3(0.0));
        surface.normal = normalize_or(toward * entry.y + base.normal * entry.z, base.normal);
        radiance += stack.sheen * entry.x * surrounding_diffuse(surface);
    }
    return radiance * surface.occlusion;
}

// What `shade.glsl` lights.
#define Reflector LayeredBsdf
#include "lib/shade.glsl"

// All but what passes through from behind.
vec3 shade_stack(Surface surface, LayeredBsdf stack) {
    return shade(surface, stack, gl_FragCoord.xy) + material_emission() * stack.under_coat;
}
