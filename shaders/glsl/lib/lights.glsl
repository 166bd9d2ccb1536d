// The scene's direct lights, as a point sees them. `light_loop.glsl` visits them.
#include "lib/detail/lamps.glsl"
#include "shadows.glsl"
#include "surface.glsl"

// One light, at one point.
struct LightSample {
    // Toward the light.
    vec3 direction;
    // In lux, on a face that is turned toward the light, before shadows.
    vec3 illuminance;
    // 0 in its shadow, and 1 outside.
    float visibility;
    // 0 for a directional light.
    float inverse_distance;
    bool is_sun;
};

// A point that receives light. Make one with the functions below.
struct LightReceiver {
    vec3 position;
    vec2 pixel;
    // Shadow lookups are offset along it. It is 0 in the air.
    vec3 geometric_normal;
    // If it is one-sided, lights behind `normal` are skipped.
    vec3 normal;
    bool is_one_sided;
    ShadowFilter filtering;
    // Whether light from behind shines through it.
    bool is_translucent;
};

// Stands for the pixel of a point that the view does not see, such as a ray's hit.
const vec2 OFF_SCREEN = vec2(-1.0);

LightReceiver surface_receiver(Surface surface, vec2 pixel) {
    return LightReceiver(surface.position, pixel, surface.geometric_normal, surface.normal, false, soft_shadow(pixel, 1.0), false);
}

LightReceiver volume_receiver(vec3 position, vec2 pixel) {
    return LightReceiver(position, pixel, vec3(0.0), vec3(0.0), false, SHADOW_IN_AIR, false);
}

// Unshadowed, with the range and cone falloffs of KHR_lights_punctual.
LightSample sample_light(Lamp lamp, vec3 position) {
    bool is_directional = HAS_AIMED_LAMPS && lamp.is_directional != 0;
    vec3 offset = lamp.position - view.eye - position;
    float distance_squared = max(dot(offset, offset), 1e-12), inverse_distance = inversesqrt(distance_squared);
    vec3 direction = is_directional ? -lamp.direction : offset * inverse_distance;
    float window = saturate(1.0 - square(distance_squared * square(lamp.inverse_range)));
    float cone = HAS_AIMED_LAMPS ? square(saturate(dot(lamp.direction, -direction) * lamp.cone_scale + lamp.cone_offset)) : 1.0;
    vec3 illuminance = lamp.intensity * layer_gate(lamp.layers) * (is_directional ? 1.0 : window * cone * square(inverse_distance));
    return LightSample(direction, illuminance, 1.0, is_directional ? 0.0 : inverse_distance, false);
}
