// Evaluates the material being drawn.
#include "math.glsl"
#include "surface.glsl"
#include "view.glsl"
#include "lib/material/maps.glsl"
#include "lib/material/features.glsl"
#ifndef BINDLESS
#include "lib/material/procedural/procedural.glsl"
#endif
#define VARYING in
#include "gbuffer/varyings.glsl"

// On a software driver even a bias of 0 makes a read half as dear again.
layout(constant_id = 22) const bool IS_MIP_BIASED = false;

#define material materials[draw_material]
#define read_plain(map) (IS_MIP_BIASED ? texture(sampled(map), at_uvs.xy, view.mip_bias) : texture(sampled(map), at_uvs.xy))
#define read_moved(map) textureGrad(sampled(map), moved(map, at_uvs) + material.mappings[map].offset, footprint(map, dFdx(at_uvs)), footprint(map, dFdy(at_uvs)))
#define read_map(map) (!has_map(map) ? vec4(1.0) : has_feature(FEATURE_MAPPING) ? read_moved(map) : read_plain(map))

vec2 moved(uint map, vec4 uvs) {
    Mapping mapping = material.mappings[map];
    return mat2(mapping.linear) * (mapping.second_uv != 0 ? uvs.zw : uvs.xy);
}

// Derivatives are taken before anything from `material` is mixed in: on older lavapipe, the helpers beside a
// triangle's edge read zeros from a storage buffer.
vec2 footprint(uint map, vec4 change) { return moved(map, change) * exp2(view.mip_bias); }

vec4 material_color() { return material.base_color * at_color * read_map(MAP_BASE_COLOR); }

vec3 material_emission() {
    return has_feature(FEATURE_EMISSIVE) ? material.emissive * read_map(MAP_EMISSIVE).rgb : vec3(0.0);
}

bool is_cut_out(float alpha) { return has_feature(FEATURE_CUTOUT) && alpha < material.alpha_cutoff; }

float face_side() { return gl_FrontFacing ? 1.0 : -1.0; }

mat3 tangent_frame() { return mat3(at_tangent.xyz, cross(at_normal, at_tangent.xyz) * at_tangent.w, at_normal); }

// A normal map's texel, in world space, for a front face.
vec3 mapped_normal(vec3 texel, float scale) {
    vec3 slope = (texel * 2.0 - 1.0) * vec3(scale, scale, 1.0);
    return normalize_or(tangent_frame() * slope, at_normal);
}

float squared_change(vec3 value) { return dot(dFdx(value), dFdx(value)) + dot(dFdy(value), dFdy(value)); }

// How far a normal map turns the normal from one pixel to the next, squared. See `footprint` for why some are left out.
#define bumpiness(map, texel, scale) (has_map(map) && !has_feature(FEATURE_MAPPING) ? squared_change(texel) * square(2.0 * (scale)) : 0.0)

// Widens a lobe by how far the normal turns between samples, so that highlights do not sparkle.
// Tokuyoshi and Kaplanyan, "Improved Geometric Specular Antialiasing", 2019.
float filtered_roughness(float roughness, float bumps) {
    const float PIXEL_VARIANCE = 0.5 / PI, MAX_WIDENING = 0.18;
    float turn = squared_change(normalize_or(at_normal, vec3(0.0))) + bumps;
    float widening = min(2.0 * PIXEL_VARIANCE * exp2(2.0 * view.mip_bias) * turn, MAX_WIDENING);
    return sqrt(sqrt(min(square(square(roughness)) + widening, 1.0)));
}

// The metal and color that reflect as much as this diffuse and specular pair.
// The quadratic is the one in the appendix of KHR_materials_pbrSpecularGlossiness.
void apply_specular_glossiness(inout Surface surface, vec4 specular_glossiness) {
    const float DIELECTRIC = DIELECTRIC_REFLECTANCE;
    vec3 specular = specular_glossiness.rgb;
    vec3 diffuse = surface.color * (1.0 - largest(specular)) / (1.0 - DIELECTRIC);
    float b = luminance(diffuse) + luminance(specular) - 2.0 * DIELECTRIC;
    float c = min(DIELECTRIC - luminance(specular), 0.0);
    float metallic = c < 0.0 ? saturate((sqrt(b * b - 4.0 * DIELECTRIC * c) - b) / (2.0 * DIELECTRIC)) : 0.0;
    vec3 as_dielectric = diffuse / max(1.0 - metallic, 1e-4);
    vec3 as_metal = (specular - DIELECTRIC * (1.0 - metallic)) / max(metallic, 1e-4);
    surface.color = saturate(mix(as_dielectric, as_metal, square(metallic)));
    surface.metallic = metallic;
    surface.roughness = 1.0 - specular_glossiness.a;
}

// Of the volume under a surface, in the world.
float material_thickness(Surface surface) {
    return material.layers.thickness * read_map(MAP_THICKNESS).g * length(surface.geometric_normal * linear_part(instances[at_instance].rows));
}

Surface material_surface() {
    float side = face_side();
    vec4 color = material_color();
    vec4 finish = read_map(MAP_METALLIC_ROUGHNESS);
    Surface surface;
    surface.position = at_position;
    surface.material_slot = draw_material;
    surface.geometric_normal = side * normalize_or(at_normal, -view.forward);
    vec3 slope = read_map(MAP_NORMAL).xyz;
    surface.normal = has_map(MAP_NORMAL) ? side * mapped_normal(slope, material.normal_scale) : surface.geometric_normal;
    surface.color = color.rgb;
    surface.alpha = color.a;
    surface.roughness = material.roughness * finish.g;
    surface.metallic = material.metallic * finish.b;
    surface.occlusion = mix(1.0, read_map(MAP_OCCLUSION).r, material.occlusion_strength);
    if (has_feature(FEATURE_SPECULAR_GLOSSINESS)) apply_specular_glossiness(surface, material.specular_glossiness * finish);
#if !defined(CUSTOM) && !defined(BINDLESS)
    if (has_feature(FEATURE_PROCEDURAL)) {
        // A mesh's painted colors belong to the look that this replaces.
        surface.color = material.base_color.rgb;
        apply_procedural(surface, at_instance, at_uvs.xy, material.normal_scale);
    }
#endif

    surface.shading = has_feature(FEATURE_NO_NORMALS) ? SHADING_UNLIT : material.shading;
    if (surface.shading != SHADING_UNLIT && view.style != SHADING_OWN) surface.shading = view.style;
    float filtered = filtered_roughness(surface.roughness, bumpiness(MAP_NORMAL, slope, material.normal_scale));
    if (surface.shading == SHADING_PBR) surface.roughness = filtered;
    return surface;
}

#ifdef CUSTOM
#include "lib/material/custom_surface.glsl"
#endif
