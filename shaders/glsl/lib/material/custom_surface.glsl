// Calls `custom_surface` in a user's NAME.surface file. The build puts this last, so the user's macros touch nothing else.

// The names by which any of the user's functions reads the point.
SurfacePoint lavis_point;
vec3 at_position, at_normal;
vec4 at_tangent, at_uvs, at_color;
uint at_instance;
// Earlier names of three maps, which users' functions may still read.
const uint MAP_GRAIN = MAP_ANISOTROPY;
const uint MAP_FILM = MAP_IRIDESCENCE;
const uint MAP_FILM_THICKNESS = MAP_IRIDESCENCE_THICKNESS;

// Functions, so that the user's macros cannot reach into them. The build inlines them, which makes `map` a constant.
uint lavis_slot() { return lavis_point.material_slot; }
vec4 lavis_read_map(uint map) { return READ_MAP(lavis_point, map); }
bool lavis_has_map(uint map) { return HAS_MAP(lavis_point, map); }
#define material materials[lavis_slot()]
#define read_map(map) lavis_read_map(map)
#define has_map(map) lavis_has_map(map)

void lavis_call_user(inout Surface lavis_surface, inout vec3 lavis_emission, Custom lavis_custom);

void apply_custom_surface(SurfacePoint point, inout Surface surface, inout vec3 emission) {
    lavis_point = point;
    at_position = point.position;
    at_normal = point.normal;
    at_tangent = point.tangent;
    at_uvs = point.uvs;
    at_color = point.color;
    at_instance = point.instance;
    Custom custom = material.custom;
    custom.instance_parameters = instance_parameters(point.instance);
    lavis_call_user(surface, emission, custom);
    if (!HAS_FEATURE(point, FEATURE_EMISSIVE)) emission = vec3(0.0);
}

#include "the user's file"

void lavis_call_user(inout Surface lavis_surface, inout vec3 lavis_emission, Custom lavis_custom) {
    custom_surface(lavis_surface, lavis_emission, lavis_custom);
}
