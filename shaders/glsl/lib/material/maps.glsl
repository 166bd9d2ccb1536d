// Finds the material being drawn, and its maps: in a set of its own, or with BINDLESS among all of the scene's.
// These are macros, because some drivers index arrays of textures only by constants.
#include "lib/scene.glsl"
#include "table.glsl"

#ifdef BINDLESS
layout(set = 3, binding = 0) uniform sampler all_samplers[SAMPLING_COUNT];
layout(set = 3, binding = 1) uniform texture2D all_maps[];

uint material_of(uint instance) { return instances[instance].material; }

#define draw_material material_of(at_instance)
#define picked(list, index) list[nonuniformEXT(index)]
#define sampled(map) nonuniformEXT(sampler2D( \
    picked(all_maps, material.mappings[map].place >> SAMPLING_BITS), \
    picked(all_samplers, material.mappings[map].place & (1u << SAMPLING_BITS) - 1)))
#else
layout(push_constant) uniform Draw { uint draw_material; };
layout(set = 3, binding = 0) uniform texture2D maps[MAP_COUNT];
layout(set = 3, binding = 1) uniform sampler map_samplers[MAP_SAMPLER_COUNT];

#define sampled(map) sampler2D(maps[map], map_samplers[(map) < MAP_SAMPLER_COUNT ? (map) : (map) - SHARED_SAMPLER_OFFSET])
#endif
