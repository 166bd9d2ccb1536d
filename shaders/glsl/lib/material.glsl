// The material evaluation. Every pass that shades a mesh calls it, and it takes values, so any shader stage can.
// It reads maps only if MATERIAL_MAPS is defined first; the pass must then bind one material's.
#include "lib/material/maps.glsl"
#include "lib/material/uv_animation.glsl"
#include "math.glsl"
#include "surface.glsl"
#include "view.glsl"
#if defined(MATERIAL_MAPS) && !defined(BINDLESS)
#include "lib/material/procedural/procedural.glsl"
#endif

#ifdef CUSTOM
// In `custom_surface.glsl`, which the build appends.
void apply_custom_surface(SurfacePoint point, inout Surface surface, inout vec3 emission);
#else
void apply_custom_surface(SurfacePoint point, inout Surface surface, inout vec3 emission) {}
#endif

vec4 material_base_color(SurfacePoint point) {
    vec4 tint = HAS_FEATURE(point, FEATURE_VERTEX_INK) ? instance_tint(point.instance) : point.color;
    return MATERIAL_AT(point).base_color * tint * READ_MAP(point, MAP_BASE_COLOR);
}

vec3 material_emission(SurfacePoint point) {
    return HAS_FEATURE(point, FEATURE_EMISSIVE) ? MATERIAL_AT(point).emissive * READ_MAP(point, MAP_EMISSIVE).rgb : vec3(0.0);
}

// From afar a texel holds coverage, and is kept with that chance, so foliage neither thins nor thickens.
// Wyman and McGuire, "Hashed Alpha Testing", 2017.
float cutoff_at(SurfacePoint point) {
    float cutoff = MATERIAL_AT(point).alpha_cutoff;
#ifdef POINTS_ARE_FRAGMENTS
    if (HAS_FEATURE(point, FEATURE_COVERAGE_MIPS) && HAS_MAP(point, MAP_BASE_COLOR)) {
        vec2 size = vec2(textureSize(MAP_SAMPLER(point, MAP_BASE_COLOR), 0));
        float level = log2(max(length(mapping_gradient(point, MAP_BASE_COLOR, 0) * size), length(mapping_gradient(point, MAP_BASE_COLOR, 1) * size)) + 1e-9);
        // TAA's jitter moves the pattern on. Ink would outline each dot, so toon surfaces get a fixed threshold.
        float noise = fract(52.9829189 * fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715))) + 0.5 * view.shift.x * view.size.x);
        bool is_toon = mix(view.style, MATERIAL_AT(point).shading, view.style == SHADING_OWN) == SHADING_TOON;
        cutoff = mix(cutoff, mix(mix(0.004, 0.996, noise), 0.35, is_toon) * MATERIAL_AT(point).base_color.a, saturate(level));
    }
#endif
    return cutoff;
}

// The alpha test.
bool is_cut_out(SurfacePoint point, float alpha) { return HAS_FEATURE(point, FEATURE_CUTOUT) && alpha < cutoff_at(point); }

float face_side(SurfacePoint point) { return point.is_front_face ? 1.0 : -1.0; }

mat3 tangent_frame(SurfacePoint point) { return mat3(point.tangent.xyz, cross(point.normal, point.tangent.xyz) * point.tangent.w, point.normal); }

// A normal map's texel as a normal in world space, on the visible side.
vec3 mapped_normal(SurfacePoint point, uint map, vec3 texel, float scale) {
    vec3 slope = (texel * 2.0 - 1.0) * vec3(scale, scale, 1.0);
    if (HAS_FEATURE(point, FEATURE_MAPPING)) {
        // The map's own axes among the mesh's: the inverse transform's columns, with v turned to point up.
        vec4 m = MATERIAL_AT(point).mappings[map].linear;
        vec3 right = normalize_or(vec3(m.w, m.y, 0.0), vec3(1.0, 0.0, 0.0)), up = normalize_or(vec3(m.z, m.x, 0.0), vec3(0.0, 1.0, 0.0));
        slope.xy = (right.xy * slope.x + up.xy * slope.y) * (m.x * m.w < m.y * m.z ? -1.0 : 1.0);
    }
    return face_side(point) * normalize_or(tangent_frame(point) * slope, point.normal);
}

float squared_change(mat2x3 gradients) { return dot(gradients[0], gradients[0]) + dot(gradients[1], gradients[1]); }

// How far a normal map turns the normal from one pixel to the next, squared. Only a fragment has a next pixel. A
// transformed map is left out: its coordinates come from a storage buffer, which helper invocations may not read.
float normal_map_variance(SurfacePoint point, uint map, vec3 texel, float scale) {
#ifdef POINTS_ARE_FRAGMENTS
    if (HAS_MAP(point, map) && !HAS_FEATURE(point, FEATURE_MAPPING)) return squared_change(mat2x3(dFdx(texel), dFdy(texel))) * square(2.0 * scale);
#endif
    return 0.0;
}

// Specular anti-aliasing: widens a lobe by how far the normal turns between samples, so that highlights do not sparkle.
// Tokuyoshi and Kaplanyan, "Improved Geometric Specular Antialiasing", 2019.
float filtered_roughness(SurfacePoint point, float roughness, float map_variance) {
    const float PIXEL_VARIANCE = 0.5 / PI, MAX_WIDENING = 0.18;
    float variance = squared_change(point.normal_gradients) + map_variance;
    float widening = min(2.0 * PIXEL_VARIANCE * exp2(2.0 * view.mip_bias) * variance, MAX_WIDENING);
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

// Of the volume under a surface, in world units.
float material_thickness(SurfacePoint point, Surface surface) {
    float scale = length(surface.geometric_normal * linear_part(instances[point.instance].rows));
    return MATERIAL_AT(point).layers.thickness * READ_MAP(point, MAP_THICKNESS).g * scale;
}

// `emission` is radiance, before exposure.
Surface evaluate_material(SurfacePoint point, out vec3 emission) {
#if defined(MATERIAL_MAPS) && !defined(BINDLESS) && !defined(CUSTOM) && !defined(NO_PROCEDURAL)
#define RUNS_PROCEDURAL
    // Only their size is needed later, and one number takes one register.
    point.normal_gradients = mat2x3(vec3(sqrt(squared_change(point.normal_gradients)), 0.0, 0.0), vec3(0.0));
    PatternScale pattern = PatternScale(1.0, uvec3(0));
    if (HAS_FEATURE(point, FEATURE_PROCEDURAL)) pattern = run_procedural(point, face_side(point) * normalize_or(point.normal, -view.forward));
#endif
    vec4 color = material_base_color(point), metallic_roughness = READ_MAP(point, MAP_METALLIC_ROUGHNESS);
    vec3 normal_texel = READ_MAP(point, MAP_NORMAL).xyz;
    float normal_scale = MATERIAL_AT(point).normal_scale;
    Surface surface;
    surface.position = point.position;
    surface.material_slot = point.material_slot;
    surface.geometric_normal = face_side(point) * normalize_or(point.normal, -view.forward);
    surface.normal = HAS_MAP(point, MAP_NORMAL) ? mapped_normal(point, MAP_NORMAL, normal_texel, normal_scale) : surface.geometric_normal;
    surface.color = color.rgb;
    surface.alpha = color.a;
    surface.roughness = MATERIAL_AT(point).roughness * metallic_roughness.g;
    surface.metallic = MATERIAL_AT(point).metallic * metallic_roughness.b;
    surface.occlusion = mix(1.0, READ_MAP(point, MAP_OCCLUSION).r, MATERIAL_AT(point).occlusion_strength);
    if (HAS_FEATURE(point, FEATURE_SPECULAR_GLOSSINESS)) apply_specular_glossiness(surface, MATERIAL_AT(point).specular_glossiness * metallic_roughness);
#ifdef RUNS_PROCEDURAL
#undef RUNS_PROCEDURAL
    if (HAS_FEATURE(point, FEATURE_PROCEDURAL)) {
        // The mesh's vertex colors belong to the look that this replaces.
        surface.color = MATERIAL_AT(point).base_color.rgb * instance_tint(point.instance).rgb;
        apply_procedural(surface, pattern, normal_scale);
    }
#endif

    surface.shading = HAS_FEATURE(point, FEATURE_NO_NORMALS) ? SHADING_UNLIT : MATERIAL_AT(point).shading;
    if (surface.shading != SHADING_UNLIT && view.style != SHADING_OWN) surface.shading = view.style;
    float filtered = filtered_roughness(point, surface.roughness, normal_map_variance(point, MAP_NORMAL, normal_texel, normal_scale));
    if (surface.shading == SHADING_PBR) surface.roughness = filtered;
    emission = material_emission(point);
    apply_custom_surface(point, surface, emission);
    return surface;
}

Surface evaluate_material(SurfacePoint point) {
    vec3 emission;
    return evaluate_material(point, emission);
}
