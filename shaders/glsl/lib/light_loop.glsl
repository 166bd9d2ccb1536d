// The light loop. Surfaces, water, fog and particles all get their direct light from it, in any shader stage.
// Before including it, include `lights.glsl` and say what to do with each light:
//
//     struct LightSum { ... };
//     void add_light(inout LightSum sum, LightSample light) { ... }
#ifdef LAVIS_FRAGMENT_STAGE
#extension GL_KHR_shader_subgroup_ballot : require
#endif

// Fog lights a segment of a ray and not one point, so it chooses a point for each lamp.
#ifndef POINT_FOR_LAMP
#define POINT_FOR_LAMP(sum, receiver, lamp) receiver.position
#endif

bool is_behind(LightReceiver receiver, vec3 to_light) { return receiver.is_one_sided && dot(receiver.normal, to_light) <= 0.0; }

// A leaf that is lit from behind must not lie in its own shadow.
vec3 lit_side(LightReceiver receiver, vec3 to_light) {
    return receiver.is_translucent && dot(receiver.geometric_normal, to_light) < 0.0 ? -receiver.geometric_normal : receiver.geometric_normal;
}

void gather_sun(inout LightSum sum, LightReceiver receiver) {
    if (!HAS_SUN || is_behind(receiver, sun.to_light)) return;
    vec3 tint = vec3(1.0);
    float visibility = (SHADOW_FLAGS & SHADOWS_SUN_MASK) != 0
        ? texelFetch(sun_mask, ivec2(receiver.pixel), 0).x
        : sun_shadow(receiver.position, lit_side(receiver, sun.to_light), receiver.filtering, tint);
    add_light(sum, LightSample(sun.to_light, sun.illuminance * tint * layer_gate(sun.layers), visibility, 0.0, true));
}

void gather_lamp(inout LightSum sum, LightReceiver receiver, Lamp lamp, uint layer, bool has_map) {
    vec3 position = POINT_FOR_LAMP(sum, receiver, lamp);
    LightSample light = sample_light(lamp, position);
    if (largest(light.illuminance) > 0.0 && !is_behind(receiver, light.direction)) {
        vec3 tint = vec3(1.0);
        if (has_map) light.visibility = shadow_in_layer(layer, position, lit_side(receiver, light.direction), receiver.filtering, tint);
        else if ((SHADOW_FLAGS & SHADOWS_LAMP_MASKS) != 0 && layer != NO_SHADOW) {
            light.visibility = texelFetch(lamp_masks, ivec3(receiver.pixel, layer - FIRST_MASK_LAYER), 0).x;
        }
        light.illuminance *= tint;
        add_light(sum, light);
    }
}

void gather_lamps(inout LightSum sum, LightReceiver receiver) {
    if (!HAS_LAMPS) return;
    // Lamps with shadow maps are put off to a second loop, so that the many without pay nothing for shadows.
    uint lamp, layers = 0;
    LampIterator iterator = lamps_at(receiver.position, receiver.pixel);
    bool has_more = next_lamp(iterator, lamp);
#ifdef LAVIS_FRAGMENT_STAGE
    // A helper invocation may never get its turn below.
    has_more = has_more && !gl_HelperInvocation;
#endif
    while (has_more) {
#ifdef LAVIS_FRAGMENT_STAGE
        // Scalarization: neighboring pixels mostly want the same lamp, so the subgroup reads it once for all of them.
        uint current = subgroupBroadcastFirst(lamp);
#else
        uint current = lamp;
#endif
        uint layer = shadow_layer_of(current);
        Lamp row = lamps[current];
        if (current == lamp) {
            if (layer < FIRST_MASK_LAYER) layers |= 1u << layer;
            else gather_lamp(sum, receiver, row, layer, false);
            has_more = next_lamp(iterator, lamp);
        }
    }
    for (; (SHADOW_FLAGS & SHADOWS_OF_LAMPS) != 0 && layers != 0; layers &= layers - 1) {
        uint layer = findLSB(layers);
        gather_lamp(sum, receiver, lamps[lamp_shadows[layer].lamp], layer, true);
    }
}

// Calls `add_light` for the sun, and for each lamp that reaches the receiver.
void gather_lights(inout LightSum sum, LightReceiver receiver) {
    gather_sun(sum, receiver);
    gather_lamps(sum, receiver);
}
