#version 460
// Transmission by screen-space refraction: KHR_materials_transmission, volume and dispersion.
#include "backdrop.glsl"
#include "gbuffer/fragment_point.glsl"
#include "lib/material/shade_layers.glsl"
#include "see_through.glsl"
#include "volumetrics/fog.glsl"

layout(set = 2, binding = 1) uniform texture2D backdrop;
layout(location = 0) out vec4 radiance;

vec4 read_backdrop(vec2 uv, float level) { return textureLod(sampler2D(backdrop, linear_clamp), uv, level); }

// Where on screen the ray leaves the volume, unless what is there stands in front of the glass.
vec2 exit_uv(Surface surface, LayeredBsdf bsdf, float ior, float thickness) {
    vec3 exit = surface.position + refract(-bsdf.base.to_eye, surface.normal, 1.0 / ior) * thickness;
    vec4 clip = view.clip_from_world * vec4(exit, 1.0);
    vec2 uv = clip.xy / clip.w * 0.5 + 0.5;
    const float ROUNDING = 1.0 / 64.0;
    bool is_behind = clip.w > 0.0 && read_backdrop(uv, 0.0).a > log_depth(surface.position) - ROUNDING;
    return is_behind ? uv : gl_FragCoord.xy / view.size;
}

// Rough transmission blurs more, the farther the backdrop is behind the surface.
vec3 sample_transmission(Surface surface, LayeredBsdf bsdf, vec2 uv) {
    if (!HAS_FEATURE(bsdf, FEATURE_ROUGH_TRANSMISSION)) return read_backdrop(uv, 0.0).rgb;
    float depth = dot(surface.position, view.forward);
    float max_width = bsdf.transmission_alpha * view.size.y * max(depth, 0.0) / max(half_height_at(surface.position), 1e-9);
    float behind = exp2(read_backdrop(uv, log2(max(max_width / 4.0, 1.0))).a);
    float width = bsdf.transmission_alpha * view.size.y * max(behind - depth, 0.0) / half_height_at(view.forward * behind);
    // A level's own blur is about two of its texels wide.
    return read_backdrop(uv, 0.5 * log2(1.0 + square(width / 2.0))).rgb;
}

// The backdrop already has the fog before the glass, which the glass must not tint.
vec3 transmitted_light(SurfacePoint point, Surface surface, LayeredBsdf bsdf, FogSample fog_sample) {
    if (!HAS_FEATURE(bsdf, FEATURE_VOLUME)) return behind_fog(fog_sample, sample_transmission(surface, bsdf, gl_FragCoord.xy / view.size));
    float thickness = material_thickness(point, surface), ior = MATERIAL_AT(point).layers.ior;
    vec3 light = sample_transmission(surface, bsdf, exit_uv(surface, bsdf, ior, thickness));
    if (HAS_FEATURE(bsdf, FEATURE_DISPERSION)) {
        // From red to blue the index rises by (ior - 1) over the Abbe number.
        float half_spread = (ior - 1.0) * MATERIAL_AT(point).layers.dispersion / 40.0;
        light.r = sample_transmission(surface, bsdf, exit_uv(surface, bsdf, max(ior - half_spread, 1.0), thickness)).r;
        light.b = sample_transmission(surface, bsdf, exit_uv(surface, bsdf, ior + half_spread, thickness)).b;
    }
    // Beer and Lambert's law.
    return behind_fog(fog_sample, light) * exp(-MATERIAL_AT(point).layers.absorption * thickness);
}

void main() {
    SurfacePoint point = fragment_point();
    vec3 emission;
    Surface surface = evaluate_material(point, emission);
    // Cel shading has no glass of its own.
    if (surface.shading == SHADING_TOON) surface.shading = SHADING_PBR;
    LayeredBsdf bsdf = evaluate_layers(point, surface, toward_eye(surface.position));
    FogSample fog_sample = fog_before(surface.position, gl_FragCoord.xy / view.size);
    vec3 light = shade_layers(surface, bsdf, emission, gl_FragCoord.xy) * view.exposure + bsdf.transmitted * transmitted_light(point, surface, bsdf, fog_sample);
    float coverage = see_through_coverage(point, surface);
    radiance = vec4(through_fog(fog_sample, storable(light)), 1.0) * coverage;
}
