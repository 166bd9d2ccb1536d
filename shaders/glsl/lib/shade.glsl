// All light on a surface. Deferred and forward passes, in every view, come through here.
#extension GL_KHR_shader_subgroup_ballot : require
#include "shadows/cascades.glsl"
#include "lights.glsl"
#include "lighting/pbr.glsl"
#include "npr/toon/toon.glsl"

// A model that no material uses is left out of the pipeline.
layout(constant_id = 12) const bool HAS_PBR = true;
layout(constant_id = 13) const bool HAS_TOON = true;

bool is_toon(Surface surface) { return HAS_TOON && (!HAS_PBR || surface.shading == SHADING_TOON); }

// A shader may define a richer model first, with its own `pbr_ambient` and `pbr_direct`.
#ifndef Reflector
#define Reflector Brdf
#define IS_PLAIN
#endif

// Whether a light there adds nothing, so that its shadow and its reflection need not be worked out.
bool turns_away(Surface surface, vec3 to_light) {
#ifdef IS_PLAIN
    return !is_toon(surface) && dot(surface.normal, to_light) <= 0.0;
#else
    return false;
#endif
}

void add_lamp(Surface surface, Reflector lobes, Lamp lamp, float shadow, inout vec3 radiance, inout ToonLight cel) {
    vec3 to_light, illuminance = lamp_illuminance(lamp, surface.position, to_light);
    if (is_toon(surface)) add_toon_lamp(cel, to_light, illuminance, lamp_nearness(lamp, surface.position), shadow);
    else if (largest(illuminance) > 0.0 && !turns_away(surface, to_light)) radiance += illuminance * pbr_direct(lobes, to_light) * shadow;
}

// The radiance toward the eye, emission aside.
vec3 shade(Surface surface, Reflector lobes, vec2 pixel) {
    vec3 to_eye = toward_eye(surface.position);
    ToonLight cel = begin_toon(surface, to_eye);
    if (surface.shading == SHADING_UNLIT) return surface.color;
    vec3 radiance = is_toon(surface) ? vec3(0.0) : pbr_ambient(surface, lobes);
    ShadowFilter edges = soft_shadow(pixel, is_toon(surface) ? 0.0 : 1.0);
    // Cel shading takes a derivative in here, for which it needs its neighbors too.
    if (HAS_SUN && (HAS_TOON || !turns_away(surface, sun.to_light))) {
        float shadow = sun_shadow(surface.position, surface.geometric_normal, edges);
        if (HAS_TOON) add_toon_sun(cel, sun.to_light, sun.illuminance, shadow);
        if (!is_toon(surface)) radiance += sun.illuminance * pbr_direct(lobes, sun.to_light) * shadow;
    }
    if (HAS_LAMPS) {
        // The few lamps that cast get a loop of their own, so that the many pay nothing for shadows.
        uint lamp, casting = 0;
        LampIterator walk = lamps_at(surface.position, pixel);
        // Neighbors mostly want the same lamp, so they take turns at naming one, and it is read once for all.
        // A helper may never get its turn.
        for (bool has_more = next_lamp(walk, lamp) && !gl_HelperInvocation; has_more;) {
            uint named = subgroupBroadcastFirst(lamp), layer = shadow_layer_of(named);
            Lamp row = lamps[named];
            if (named == lamp) {
                if (layer == NO_SHADOW) add_lamp(surface, lobes, row, 1.0, radiance, cel);
                else casting |= 1u << layer;
                has_more = next_lamp(walk, lamp);
            }
        }
        for (; (SHADOWING & SHADOWS_OF_LAMPS) != 0 && casting != 0; casting &= casting - 1) {
            uint layer = findLSB(casting);
            float shadow = shadow_in_layer(layer, surface.position, surface.geometric_normal, edges);
            add_lamp(surface, lobes, lamps[lamp_shadows[layer].lamp], shadow, radiance, cel);
        }
    }
    if (HAS_TOON && !HAS_SUN && !HAS_LAMPS) add_toon_key(cel);
    return is_toon(surface) ? finish_toon(cel, surface.color) : radiance;
}

#ifdef IS_PLAIN
vec3 shade(Surface surface, vec2 pixel) { return shade(surface, lobes_of(surface, toward_eye(surface.position)), pixel); }
#endif
