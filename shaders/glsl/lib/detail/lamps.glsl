// Punctual lights: every light but the sun, and the clusters that list them.
#include "lib/math.glsl"
#include "lib/view.glsl"
#include "light_clusters.glsl"
#include "light_layers.glsl"
#pragma lavis_input(lights: Lights = has_lamps, has_aimed_lamps, has_light_layers, is_clustered, clustering, lamps, clusters)

layout(constant_id = 10) const bool HAS_LAMPS = false;
// Whether any is a spot or a directional light. If not, all are point lights, which need only half of their rows.
layout(constant_id = 15) const bool HAS_AIMED_LAMPS = true;
// If not, every lamp is tried on every pixel.
layout(constant_id = 11) const bool IS_CLUSTERED = false;
// If not, every light shines on every layer.
layout(constant_id = 28) const bool HAS_LIGHT_LAYERS = false;
layout(set = 0, binding = 4) uniform Clustering { ClusterGrid grid; } clustering;
layout(set = 0, binding = 5) readonly buffer Lamps { Lamp lamps[]; };
layout(set = 0, binding = 6) readonly buffer Clusters { uvec2 clusters[]; };

// 1 if a light in these layers shines on what is being lit, and otherwise 0.
float layer_gate(uint layers) { return HAS_LIGHT_LAYERS ? float((layers & lit_layers & (view.layers | view.shadow_layers)) != 0) : 1.0; }

// Steps through the lamps that may reach a point, in the order of their table.
struct LampIterator {
    uint entry, last_entry, next_unlisted_group, group, mask;
};

// A point outside the view has a negative `pixel`. It lies in no cluster, so it gets every lamp.
LampIterator lamps_at(vec3 position, vec2 pixel) {
    if (!IS_CLUSTERED) return LampIterator(0, 0, 0, 0, 0);
    uvec2 tile = uvec2(max(pixel, 0.0) * clustering.grid.tiles_per_pixel);
    uint first = first_entry(clustering.grid, uvec3(tile, slice_at(clustering.grid, dot(position, view.forward))));
    uvec2 head = pixel.x < 0.0 ? uvec2(0, group_count(clustering.grid)) : clusters[first];
    return LampIterator(first, first + head.x, group_count(clustering.grid) - head.y, 0, 0);
}

bool next_lamp(inout LampIterator iterator, out uint lamp) {
    if (iterator.mask == 0) {
        uvec2 entry = iterator.entry < iterator.last_entry ? clusters[++iterator.entry] : uvec2(iterator.next_unlisted_group++, ~0u);
        iterator.group = entry.x;
        iterator.mask = entry.y;
    }
    lamp = iterator.group * LAMP_GROUP_SIZE + findLSB(iterator.mask);
    iterator.mask &= iterator.mask - 1;
    return lamp < clustering.grid.lamp_count;
}
