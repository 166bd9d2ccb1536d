// All light on a surface. Deferred and forward passes, in every view, come through here.
#include "sun.glsl"
#include "lamps.glsl"
#include "pbr.glsl"
#include "toon.glsl"

// A model that no material uses is left out of the pipeline.
layout(constant_id = 12) const bool HAS_PBR = true;
layout(constant_id = 13) const bool HAS_TOON = true;

bool is_toon(Surface surface) { return HAS_TOON && (!HAS_PBR || surface.shading == SHADING_TOON); }

vec3 direct(Surface surface, vec3 to_eye, vec3 to_light, float shadow) {
    return is_toon(surface) ? toon_direct(surface, to_light, shadow) : pbr_direct(surface, to_eye, to_light) * shadow;
}

// The radiance toward the eye, emission aside.
vec3 shade(Surface surface, vec2 pixel) {
    if (surface.shading == SHADING_UNLIT) return surface.color;
    vec3 to_eye = toward_eye(surface.position);
    vec3 radiance = is_toon(surface) ? toon_ambient(surface) : pbr_ambient(surface, to_eye);
    if (HAS_SUN) {
        radiance += sun.illuminance * direct(surface, to_eye, sun.to_light, sun_shadow(surface.position, surface.geometric_normal));
    }
    if (HAS_LAMPS) {
        uint lamp;
        for (LampWalk walk = lamps_at(surface.position, pixel); next_lamp(walk, lamp);) {
            vec3 to_light;
            vec3 illuminance = lamp_illuminance(lamps[lamp], surface.position, to_light);
            radiance += illuminance * direct(surface, to_eye, to_light, 1.0);
        }
    }
    return radiance;
}
