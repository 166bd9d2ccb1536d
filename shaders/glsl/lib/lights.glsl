// Every light but the sun.
#include "lighting/clusters.glsl"
#include "math.glsl"
#include "view.glsl"
#include "shadows/lamp_shadows.glsl"

layout(constant_id = 10) const bool HAS_LAMPS = false;
// Otherwise all are point lights, which need only half of their rows.
layout(constant_id = 15) const bool HAS_AIMED_LAMPS = true;
// Otherwise every lamp is tried on every pixel, which is the tests' reference.
layout(constant_id = 11) const bool IS_CLUSTERED = false;
layout(set = 0, binding = 4) uniform Clustering { ClusterGrid grid; } clustering;
layout(set = 0, binding = 5) readonly buffer Lamps { Lamp lamps[]; };
layout(set = 0, binding = 6) readonly buffer Clusters { uvec2 clusters[]; };

// Walks the lamps that may reach a point, in the order of their table.
struct LampIterator {
    uint entry, last_entry, next_unlisted_group, group, mask;
};

LampIterator lamps_at(vec3 position, vec2 pixel) {
    if (!IS_CLUSTERED) return LampIterator(0, 0, 0, 0, 0);
    uvec2 tile = uvec2(pixel * clustering.grid.tiles_per_pixel);
    uint first = first_entry(clustering.grid, uvec3(tile, slice_at(clustering.grid, dot(position, view.forward))));
    uvec2 head = clusters[first];
    return LampIterator(first, first + head.x, group_count(clustering.grid) - head.y, 0, 0);
}

bool next_lamp(inout LampIterator walk, out uint lamp) {
    if (walk.mask == 0) {
        uvec2 entry = walk.entry < walk.last_entry ? clusters[++walk.entry] : uvec2(walk.next_unlisted_group++, ~0u);
        walk.group = entry.x;
        walk.mask = entry.y;
    }
    lamp = walk.group * LAMP_GROUP_SIZE + findLSB(walk.mask);
    walk.mask &= walk.mask - 1;
    return lamp < clustering.grid.lamp_count;
}

bool shines_parallel(Lamp lamp) { return HAS_AIMED_LAMPS && lamp.is_directional != 0; }

// One over its distance.
float lamp_nearness(Lamp lamp, vec3 position) {
    return shines_parallel(lamp) ? 0.0 : 1.0 / max(distance(lamp.position - view.eye, position), 1e-6);
}

// The lux that a lamp gives a face turned toward it, with the falloffs of KHR_lights_punctual.
vec3 lamp_illuminance(Lamp lamp, vec3 position, out vec3 to_light) {
    vec3 offset = lamp.position - view.eye - position;
    float distance_squared = max(dot(offset, offset), 1e-12);
    float nearness = inversesqrt(distance_squared);
    to_light = shines_parallel(lamp) ? -lamp.direction : offset * nearness;
    float window = saturate(1.0 - square(distance_squared * square(lamp.inverse_range)));
    float cone = HAS_AIMED_LAMPS ? square(saturate(dot(lamp.direction, -to_light) * lamp.cone_scale + lamp.cone_offset)) : 1.0;
    return lamp.intensity * (shines_parallel(lamp) ? 1.0 : window * cone * square(nearness));
}
