// The brightest directional light, and its cascaded shadow maps.
#include "pcf.glsl"

const uint MAX_CASCADES = 4;
// A cascade gives way to the next over one part in this many of its reach.
const uint CASCADE_BLEND_PARTS = 10;
// A map's depth runs from one half side behind its centre to this many toward the light.
const uint CASCADE_HEADROOM = 4;

layout(constant_id = 8) const bool HAS_SUN = false;
layout(constant_id = 9) const bool HAS_SUN_SHADOW = false;
layout(set = 0, binding = 2) uniform Sun {
    // To the light's axes: x and y across the maps, and z toward the light.
    mat4 light_from_world;
    // A row for each cascade: the centre of the cube that it serves, in those axes, and one over half of its side.
    mat4 served;
    // A column for each: its map's centre, and texels for each unit of length.
    mat4 mapped;
    // 1 for each cascade in use.
    vec4 in_use;
    // 0 for one that holds every caster, and so serves whatever lies behind it too.
    vec4 has_far_end;
    vec3 to_light;
    float map_size;
    vec3 illuminance;
    // The tangent of its angular radius.
    float spread;
    // No ray toward it meets a caster farther than this from a point: a plane's equation.
    vec4 casters_end;
    float widest_penumbra;
    float noise_offset;
} sun;
layout(set = 0, binding = 3) uniform texture2DArray sun_shadows;

// How much each cascade counts at a point in the light's axes. The finest that serves it comes first.
vec4 cascade_weights(vec3 point) {
    vec4 across = max(abs(point.x - sun.served[0]), abs(point.y - sun.served[1]));
    vec4 outward = max(across, abs(point.z - sun.served[2]) * sun.has_far_end) * sun.served[3];
    vec4 shares = saturate((1.0 - outward) * CASCADE_BLEND_PARTS) * sun.in_use, left = 1.0 - shares;
    return shares * vec4(1.0, left.x, left.x * left.y, left.x * left.y * left.z);
}

// The share of the sun that reaches a point.
float sun_shadow(vec3 position, vec3 normal, ShadowFilter how) {
    if (!HAS_SUN_SHADOW) return 1.0;
    vec3 point = mat3(sun.light_from_world) * position, facing = mat3(sun.light_from_world) * normal;
    vec3 lift = shadow_lift(facing, vec3(0.0, 0.0, 1.0));
    float texels_deep = 0.5 * (CASCADE_HEADROOM + 1) * sun.map_size;
    float widest = dot(sun.casters_end, vec4(position, 1.0)) * sun.spread;
    how.noise += sun.noise_offset;

    ShadowLookup at;
    at.slope = facing.xy * vec2(-1.0, 1.0) / (max(facing.z, 0.05) * texels_deep);
    at.spread = sun.spread * texels_deep;
    vec4 weights = cascade_weights(point);
    float reaching = 1.0;
    do {
        at.layer = weights.x > 0.0 ? 0.0 : weights.y > 0.0 ? 1.0 : weights.z > 0.0 ? 2.0 : 3.0;
        vec4 chosen = vec4(equal(vec4(at.layer), vec4(0.0, 1.0, 2.0, 3.0))), map = sun.mapped * chosen;
        float weight = dot(weights, chosen);
        if (weight == 0.0) break;
        vec3 place = ((point - map.xyz) * map.w + lift) * vec3(1.0, -1.0, 1.0) + 0.5 * sun.map_size;
        at.texel = place.xy;
        at.depth = saturate(place.z / texels_deep);
        at.widest = min(widest * map.w, sun.widest_penumbra);
        reaching -= weight * (1.0 - filter_shadow(sun_shadows, at, how));
        weights *= 1.0 - chosen;
    } while (weights != vec4(0.0));
    return max(reaching, 0.0);
}

float sun_shadow(vec3 position, vec3 normal) { return sun_shadow(position, normal, CRISP_SHADOW); }

float sun_shadow_in_air(vec3 position) { return sun_shadow(position, vec3(0.0), SHADOW_IN_AIR); }
