// Lavis's own shading of a surface, PBR or toon, under all direct and indirect light. It works in any shader stage.
#include "lib/detail/pbr.glsl"
#include "lights.glsl"
#include "npr/toon/toon.glsl"
#pragma lavis_input(models: ShadingModels = has_pbr, has_toon)

// A model that no material uses is left out of the pipeline.
layout(constant_id = 12) const bool HAS_PBR = true;
layout(constant_id = 13) const bool HAS_TOON = true;

// `layers.glsl` defines a richer BSDF first, with its own `pbr_direct` and `pbr_indirect`.
#ifdef SHADED_BSDF
const bool IS_BSDF_ONE_SIDED = false;
#else
#define SHADED_BSDF Brdf
const bool IS_BSDF_ONE_SIDED = true;
#endif

bool is_toon(Surface surface) { return HAS_TOON && (!HAS_PBR || surface.shading == SHADING_TOON); }

struct LightSum {
    bool is_toon;
    SHADED_BSDF bsdf;
    vec3 radiance;
    ToonLight toon;
    LightSample sun;
};

void add_light(inout LightSum sum, LightSample light) {
    if (HAS_TOON && light.is_sun) sum.sun = light;
    else if (sum.is_toon) add_toon_lamp(sum.toon, light.direction, light.illuminance, light.inverse_distance, light.visibility);
    if (!sum.is_toon) sum.radiance += light.illuminance * pbr_direct(sum.bsdf, light.direction) * light.visibility;
}

#include "light_loop.glsl"

vec3 shade_bsdf(Surface surface, SHADED_BSDF bsdf, vec2 pixel) {
    LightSample no_sun = LightSample(vec3(0.0), vec3(0.0), 1.0, 0.0, true);
    LightSum sum = LightSum(is_toon(surface), bsdf, vec3(0.0), begin_toon(surface, toward_eye(surface.position)), no_sun);
    LightReceiver receiver = surface_receiver(surface, pixel);
    receiver.filtering.softness = sum.is_toon ? 0.0 : 1.0;
#ifdef LAYERED_SHADING
    receiver.is_translucent = HAS_FEATURE(bsdf, FEATURE_DIFFUSE_TRANSMISSION) && !sum.is_toon;
#endif
    receiver.is_one_sided = IS_BSDF_ONE_SIDED && !HAS_TOON;
    if (surface.shading != SHADING_UNLIT) gather_sun(sum, receiver);
    // This takes a derivative of the sun's shadow, so every pixel beside a toon one must reach it.
    if (HAS_TOON && HAS_SUN) add_toon_sun(sum.toon, sum.sun.direction, sum.sun.illuminance, sum.sun.visibility);
    if (surface.shading == SHADING_UNLIT) return surface.color;

    if (!sum.is_toon) sum.radiance += pbr_indirect(surface, bsdf, pixel);
    receiver.is_one_sided = IS_BSDF_ONE_SIDED && !sum.is_toon;
    gather_lamps(sum, receiver);
    if (HAS_TOON && !HAS_SUN && !HAS_LAMPS) add_toon_key(sum.toon);
    return sum.is_toon ? finish_toon(sum.toon, surface.color, toon_ambient(surface.position, pixel)) : sum.radiance;
}

#ifndef LAYERED_SHADING
// The radiance toward the eye, before exposure and without emission.
vec3 shade(Surface surface, vec2 pixel) { return shade_bsdf(surface, brdf_of(surface, toward_eye(surface.position)), pixel); }
#endif
