// Samples the layered BSDF that the real-time frame shades with. A lobe that is too smooth for any light sample to
// land in is taken as a perfect mirror, or as clear glass.
#include "lib/detail/sampling.glsl"
#include "lib/material/layers.glsl"

// A GGX lobe. An `alpha` of 0 is a perfect mirror.
struct Lobe {
    mat3 frame;
    vec2 alpha;
};

struct Scatterer {
    // Without its perfect mirrors, so that `pbr_direct` gives only what light samples can reach.
    LayeredBsdf bsdf;
    Lobe base, coat, through;
    vec3 face_normal;
    // What each perfect mirror reflects, and what passes through.
    vec3 base_mirror, coat_mirror, transmitted;
    // The chance of sampling the diffuse lobe, the base's, the coat's and transmission.
    vec4 chances;
    // The part of the first that goes to the far side.
    float far_side_chance;
    // The index beyond the surface over that before it; 1 for a thin wall.
    float relative_ior;
};

struct Scattered {
    vec3 direction;
    // The BSDF times the cosine, over the density.
    vec3 weight;
    // For each steradian; 0 where no light sample could have chosen that direction.
    float density;
    // Whether the ray went straight through a thin pane, as light samples do too.
    bool is_undeflected;
};

bool is_mirror(Lobe lobe) { return lobe.alpha.x == 0.0; }

Lobe isotropic_lobe(vec3 normal, float alpha) { return Lobe(frame_of(normal), vec2(alpha < square(MIN_ROUGHNESS) ? 0.0 : alpha)); }

// The density of the direction that a sampled facet reflects `to_eye` into.
float reflection_density(Lobe lobe, vec3 to_eye, vec3 to_light) {
    if (is_mirror(lobe)) return 0.0;
    vec3 stretch = vec3(lobe.alpha, 1.0), v = to_eye * lobe.frame, h = normalize_or(to_eye + to_light, lobe.frame[2]) * lobe.frame / stretch;
    return h.z <= 0.0 ? 0.0 : 0.5 / (PI * lobe.alpha.x * lobe.alpha.y * square(dot(h, h)) * (v.z + length(v * stretch)));
}

vec3 sample_facet(Lobe lobe, vec3 to_eye, vec2 random) {
    return is_mirror(lobe) ? lobe.frame[2] : lobe.frame * sample_visible_normal(to_eye * lobe.frame, lobe.alpha, random);
}

// Fresnel's equations for unpolarized light; 1 under total internal reflection.
float exact_fresnel(float cosine, float relative_ior) {
    float g = sqrt(max(square(relative_ior) - 1.0 + square(cosine), 0.0)), sum = g + cosine, difference = g - cosine;
    return g > 0.0 ? 0.5 * square(difference / sum) * (1.0 + square((cosine * sum - 1.0) / (cosine * difference + 1.0))) : 1.0;
}

// Whether light goes straight through: a smooth wall with no thickness.
bool is_clear_pane(SurfacePoint point, Surface surface) {
    return HAS_FEATURE(point, FEATURE_GLASS) && !HAS_FEATURE(point, FEATURE_VOLUME) && transmission_alpha(point, surface) < square(MIN_ROUGHNESS);
}

// What a clear pane lets through. Light samples and scattered rays both use it, so that they agree.
vec3 pane_transmittance(SurfacePoint point, Surface surface, vec3 direction) {
    float reflected = MATERIAL_AT(point).layers.specular * exact_fresnel(abs(dot(surface.normal, direction)), MATERIAL_AT(point).layers.ior);
    return surface.color * MATERIAL_AT(point).layers.transmission * READ_MAP(point, MAP_TRANSMISSION).r * (1.0 - surface.metallic) * (1.0 - reflected);
}

// A normal that faces away from the eye, as a mapped or interpolated one can, is turned just far enough toward it.
vec3 turned_toward(vec3 normal, vec3 to_eye) { return normalize(normal + to_eye * max(0.01 - dot(normal, to_eye), 0.0)); }

Scatterer scatterer_of(SurfacePoint point, Surface surface, vec3 face_normal, vec3 to_eye) {
    surface.normal = turned_toward(surface.normal, to_eye);
    surface.geometric_normal = turned_toward(surface.geometric_normal, to_eye);
    LayeredBsdf bsdf = evaluate_layers(point, surface, to_eye);
    Scatterer at;
    at.face_normal = face_normal;
    at.base = HAS_FEATURE(point, FEATURE_ANISOTROPY) ? Lobe(bsdf.anisotropy.frame, bsdf.anisotropy.alpha) : isotropic_lobe(surface.normal, square(surface.roughness));
    at.coat = isotropic_lobe(turned_toward(bsdf.coat.normal, to_eye), square(bsdf.coat.roughness));
    bool is_volume = HAS_FEATURE(point, FEATURE_VOLUME);
    at.through = isotropic_lobe(surface.normal, is_volume ? square(surface.roughness) : bsdf.transmission_alpha);
    at.relative_ior = is_volume ? MATERIAL_AT(point).layers.ior : 1.0;
    at.transmitted = is_clear_pane(point, surface) ? pane_transmittance(point, surface, to_eye) : bsdf.transmitted;
    at.base_mirror = bsdf.under_sheen * fresnel_at(bsdf.base.fresnel, bsdf.base.n_dot_v);
    at.coat_mirror = bsdf.coating * fresnel_at(bsdf.coat.fresnel, bsdf.coat.n_dot_v);

    float matte = largest(bsdf.base.diffuse_albedo) * bsdf.under_sheen + (HAS_FEATURE(point, FEATURE_SHEEN) ? 0.3 * largest(bsdf.sheen) : 0.0);
    matte += largest(bsdf.translucent);
    at.far_side_chance = largest(bsdf.translucent) / max(matte, 1e-20);
    at.chances = vec4(matte, largest(bsdf.base.specular_albedo) * bsdf.under_sheen, bsdf.coating * bsdf.coat.specular_albedo.x, largest(at.transmitted));
    at.chances /= max(dot(at.chances, vec4(1.0)), 1e-20);

    if (is_mirror(at.base)) bsdf.base.fresnel = Fresnel(vec3(0.0), vec3(0.0), vec3(0.0));
    if (is_mirror(at.coat)) bsdf.coating = 0.0;
    // Light behind a rough thin wall is the lobe mirrored through it. Refracted light is found only by scattered rays.
    if (is_volume || is_mirror(at.through)) bsdf.transmitted = vec3(0.0);
    at.bsdf = bsdf;
    return at;
}

// The BSDF times the cosine, for light from that direction, and the density with which `scatter` chooses it.
vec3 evaluate_scattering(Scatterer at, vec3 to_light, out float density) {
    vec3 normal = at.bsdf.base.normal, to_eye = at.bsdf.base.to_eye;
    float cosine = dot(normal, to_light);
    density = at.chances.x * mix(saturate(cosine), saturate(-cosine), at.far_side_chance) / PI + at.chances.y * reflection_density(at.base, to_eye, to_light);
    if (HAS_FEATURE(at.bsdf, FEATURE_COAT)) density += at.chances.z * reflection_density(at.coat, to_eye, to_light);
    bool is_rough_wall = HAS_FEATURE(at.bsdf, FEATURE_ROUGH_TRANSMISSION) && at.bsdf.transmitted != vec3(0.0);
    if (is_rough_wall) density += at.chances.w * reflection_density(at.through, to_eye, reflect(to_light, normal));
    // A shading normal may face light that the triangle itself hides.
    bool is_on_its_side = (dot(at.face_normal, to_light) > 0.0) == (dot(normal, to_light) > 0.0);
    return is_on_its_side ? pbr_direct(at.bsdf, to_light) : vec3(0.0);
}

// The fraction of the facets that are seen from one direction which are seen from the other too.
float unmasked(Lobe lobe, vec3 to_eye, vec3 direction) {
    float v = abs(dot(lobe.frame[2], to_eye)), l = abs(dot(lobe.frame[2], direction));
    return is_mirror(lobe) ? 1.0 : 2.0 * l * smith_visibility(l, v, lobe.alpha.x) * (v + smith_term(v, lobe.alpha.x));
}

// `choice` picks the lobe.
Scattered scatter(Scatterer at, float choice, vec2 random) {
    vec3 to_eye = at.bsdf.base.to_eye, normal = at.bsdf.base.normal;
    bool is_diffuse = choice < at.chances.x, is_through = choice >= 1.0 - at.chances.w;
    bool is_coat = !is_through && choice >= at.chances.x + at.chances.y;
    Lobe lobe = is_through ? at.through : is_coat ? at.coat : at.base;
    vec3 matte_side = choice < at.chances.x * at.far_side_chance ? -normal : normal;
    vec3 facet = sample_facet(lobe, to_eye, random), direction = is_diffuse ? sample_cosine(matte_side, random) : reflect(-to_eye, facet);
    if (is_through && at.relative_ior != 1.0) {
        direction = refract(-to_eye, facet, 1.0 / at.relative_ior);
        return Scattered(direction, at.transmitted * unmasked(lobe, to_eye, direction) / at.chances.w, 0.0, false);
    }
    if (is_through && is_mirror(lobe)) return Scattered(-to_eye, at.transmitted / at.chances.w, 0.0, true);
    if (!is_diffuse && is_mirror(lobe)) {
        return Scattered(direction, is_coat ? at.coat_mirror / max(at.chances.z, 1e-20) : at.base_mirror / max(at.chances.y, 1e-20), 0.0, false);
    }
    if (is_through) direction = reflect(direction, normal);
    float density;
    vec3 value = evaluate_scattering(at, direction, density);
    return Scattered(direction, density > 0.0 ? value / density : vec3(0.0), density, false);
}

// At the far face of a volume of glass, from inside: it is reflected back in, or refracted out.
Scattered leave_glass(Surface surface, float ior, vec3 to_eye, float choice, vec2 random) {
    Lobe lobe = isotropic_lobe(turned_toward(surface.normal, to_eye), square(surface.roughness));
    vec3 facet = sample_facet(lobe, to_eye, random);
    bool is_reflected = choice < exact_fresnel(saturate(dot(facet, to_eye)), 1.0 / ior);
    vec3 direction = is_reflected ? reflect(-to_eye, facet) : refract(-to_eye, facet, ior);
    return Scattered(direction, vec3(unmasked(lobe, to_eye, direction)), 0.0, false);
}
