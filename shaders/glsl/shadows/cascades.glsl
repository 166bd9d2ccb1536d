// The sun's cascaded shadow maps (CSM).
#include "lib/detail/sun.glsl"
#include "pcf.glsl"
#pragma lavis_input(shadows: ShadowMaps = sun_maps, sun_tints)

const uint MAX_CASCADES = 4;
// A cascade blends into the next over one part in this many of its extent.
const uint CASCADE_BLEND_PARTS = 10;
// A map's depth runs from one half side behind its centre to this many toward the light.
const uint CASCADE_HEADROOM = 4;

layout(set = 0, binding = 3) uniform texture2DArray sun_maps;
layout(set = 0, binding = 26) uniform texture2DArray sun_tints;

// Each cascade's weight at a point in the light's axes. The finest that serves it comes first.
vec4 cascade_weights(vec3 point) {
    vec4 across = max(abs(point.x - sun.cascade_cubes[0]), abs(point.y - sun.cascade_cubes[1]));
    vec4 outward = max(across, abs(point.z - sun.cascade_cubes[2]) * sun.has_far_end) * sun.cascade_cubes[3];
    vec4 blends = saturate((1.0 - outward) * CASCADE_BLEND_PARTS) * sun.cascade_fades, left = 1.0 - blends;
    return blends * vec4(1.0, left.x, left.x * left.y, left.x * left.y * left.z);
}

// The fraction of the sun that reaches a point, and its tint.
float sun_shadow(vec3 position, vec3 normal, ShadowFilter filtering, out vec3 tint) {
    tint = vec3(1.0);
    if ((SHADOW_FLAGS & SHADOWS_OF_SUN) == 0) return 1.0;
    vec3 point = mat3(sun.light_from_world) * position, facing = mat3(sun.light_from_world) * normal;
    vec3 offset = normal_offset(facing, vec3(0.0, 0.0, 1.0));
    float texels_deep = 0.5 * (CASCADE_HEADROOM + 1) * sun.map_size;
    float max_radius = dot(sun.casters_end, vec4(position, 1.0)) * sun.spread;
    filtering.noise += sun.noise_offset;

    ShadowLookup at;
    at.slope = facing.xy * vec2(-1.0, 1.0) / (max(facing.z, 0.05) * texels_deep);
    at.spread = sun.spread * texels_deep;
    vec4 weights = cascade_weights(point);
    float visibility = 1.0;
    // The count ends the loop even where a weight is NaN.
    uint turn = 0;
    do {
        at.layer = weights.x > 0.0 ? 0.0 : weights.y > 0.0 ? 1.0 : weights.z > 0.0 ? 2.0 : 3.0;
        vec4 chosen = vec4(equal(vec4(at.layer), vec4(0.0, 1.0, 2.0, 3.0))), map = sun.cascade_maps * chosen;
        float weight = dot(weights, chosen);
        if (weight == 0.0) break;
        vec3 place = ((point - map.xyz) * map.w + offset) * vec3(1.0, -1.0, 1.0) + 0.5 * sun.map_size;
        at.texel = place.xy;
        at.depth = saturate(place.z / texels_deep);
        at.max_radius = min(max_radius * map.w, sun.max_penumbra);
        visibility -= weight * (1.0 - filter_shadow(sun_maps, at, filtering));
        tint -= weight * (1.0 - shadow_tint(sun_tints, vec2(sun.map_size), at));
        weights *= 1.0 - chosen;
    } while (weights != vec4(0.0) && ++turn < MAX_CASCADES);
    tint = max(tint, 0.0);
    return max(visibility, 0.0);
}

float sun_shadow(vec3 position, vec3 normal, ShadowFilter filtering) {
    vec3 tint;
    return sun_shadow(position, normal, filtering, tint);
}
