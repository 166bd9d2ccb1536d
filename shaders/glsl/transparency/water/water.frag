#version 460
// Water on a mesh, with its material's custom surface function.
#include "gbuffer/fragment_point.glsl"
#include "water_surface.glsl"

// Shows a custom surface function the water as a surface, and takes back what it changed. False if it is cut out.
bool customize_water(SurfacePoint point, inout WaterPoint wet) {
    Surface surface = Surface(
        wet.position, wet.normal, plane.equation.xyz, wet.color, 1.0, sqrt(wet.alpha), wet.reflectance, 1.0,
        IS_TOON ? SHADING_TOON : SHADING_PBR, point.material_slot);
    vec3 emission = material_emission(point);
    apply_custom_surface(point, surface, emission);
    wet.normal = normalize_or(surface.normal, wet.normal);
    wet.color = surface.color;
    wet.emission = storable(emission * view.exposure);
    wet.alpha = square(max(surface.roughness, MIN_ROUGHNESS));
    wet.reflectance = saturate(surface.metallic);
    wet.coverage = HAS_FEATURE(point, FEATURE_CUTOUT) ? 1.0 : saturate(surface.alpha);
    return !is_cut_out(point, surface.alpha);
}

void main() {
    SurfacePoint point = fragment_point();
    WaterPoint wet = point_at(gl_FragCoord.xy / view.size);
    bool passes_alpha_test = !HAS_FEATURE(point, FEATURE_CUSTOM) || customize_water(point, wet);
    write_water(wet);
    if (!passes_alpha_test) discard;
}
