// Samples a material's maps: from a set of its own, or with BINDLESS from among all of the scene's.
// These are macros, because some drivers index arrays of textures only by constants.
#include "point.glsl"

#ifdef BINDLESS
layout(set = 3, binding = 0) uniform sampler all_samplers[SAMPLING_COUNT];
layout(set = 3, binding = 1) uniform texture2D all_maps[];

#define MAP_SAMPLER(point, map) nonuniformEXT(sampler2D( \
    all_maps[nonuniformEXT(MATERIAL_AT(point).mappings[map].place >> SAMPLING_BITS)], \
    all_samplers[nonuniformEXT(MATERIAL_AT(point).mappings[map].place & (1u << SAMPLING_BITS) - 1)]))
#elif defined(MATERIAL_MAPS)
layout(set = 3, binding = 0) uniform texture2D maps[MAP_COUNT];
layout(set = 3, binding = 1) uniform sampler map_samplers[MAP_SAMPLER_COUNT];

#define MAP_ELEMENT(map) ((map) < MAP_COUNT ? (map) : (map) == MAP_FACE_SHADOW ? MAP_THICKNESS : (map) - BORROWED_MAP_OFFSET)
#define MAP_SAMPLER(point, map) sampler2D( \
    maps[MAP_ELEMENT(map)], map_samplers[MAP_ELEMENT(map) - (MAP_ELEMENT(map) < MAP_SAMPLER_COUNT ? 0 : SHARED_SAMPLER_OFFSET)])
#endif

// The linear part of KHR_texture_transform, applied to the set of coordinates that the map uses.
vec2 mapping_linear(SurfacePoint point, uint map, vec4 uvs) {
    Mapping mapping = MATERIAL_AT(point).mappings[map];
    return mat2(mapping.linear) * (mapping.second_uv != 0 ? uvs.zw : uvs.xy);
}

vec2 mapping_gradient(SurfacePoint point, uint map, int axis) { return mapping_linear(point, map, point.uv_gradients[axis]) * exp2(view.mip_bias); }

#define READ_TRANSFORMED(point, map) textureGrad( \
    MAP_SAMPLER(point, map), mapping_linear(point, map, point.uvs) + MATERIAL_AT(point).mappings[map].offset, \
    mapping_gradient(point, map, 0), mapping_gradient(point, map, 1))

#ifdef POINTS_ARE_FRAGMENTS
// The point's gradients are then the quad's own, and a read that finds them by itself is faster.
// On a software driver even a bias of 0 makes a read cost half as much again.
layout(constant_id = 22) const bool IS_MIP_BIASED = false;

#define READ_PLAIN(point, map) (IS_MIP_BIASED ? texture(MAP_SAMPLER(point, map), point.uvs.xy, view.mip_bias) : texture(MAP_SAMPLER(point, map), point.uvs.xy))
#define READ_MAP(point, map) (!HAS_MAP(point, map) ? vec4(1.0) : (DRAW_FEATURES & FEATURE_MAPPING) != 0 ? READ_TRANSFORMED(point, map) : READ_PLAIN(point, map))
#elif defined(MATERIAL_MAPS)
#define READ_MAP(point, map) (HAS_MAP(point, map) ? READ_TRANSFORMED(point, map) : vec4(1.0))
#elif defined(POOLED_MAPS)
#define READ_MAP(point, map) read_pooled_map(point, map)
#else
#define READ_MAP(point, map) vec4(1.0)
#endif
