// Calls `custom_surface` in a user's NAME.surface file. The build puts this last, so the user's macros touch nothing else.

// The names by which any of the user's functions reads the point.
SurfacePoint lavis_point;
vec3 at_position, at_normal;
vec4 at_tangent, at_uvs, at_color;
uint at_instance;
const uint MAP_GRAIN = MAP_ANISOTROPY;
const uint MAP_FILM = MAP_IRIDESCENCE;
const uint MAP_FILM_THICKNESS = MAP_IRIDESCENCE_THICKNESS;
#define material MATERIAL_AT(lavis_point)
#define read_map(map) READ_MAP(lavis_point, map)
#define has_map(map) HAS_MAP(lavis_point, map)

void lavis_call_user(inout Surface lavis_surface, inout vec3 lavis_emission, Custom lavis_custom);

void apply_custom_surface(SurfacePoint point, inout Surface surface, inout vec3 emission) {
    lavis_point = point;
    at_position = point.position;
    at_normal = point.normal;
    at_tangent = point.tangent;
    at_uvs = point.uvs;
    at_color = point.color;
    at_instance = point.instance;
    lavis_call_user(surface, emission, material.custom);
    if (!HAS_FEATURE(point, FEATURE_EMISSIVE)) emission = vec3(0.0);
}

#include "the user's file"

void lavis_call_user(inout Surface lavis_surface, inout vec3 lavis_emission, Custom lavis_custom) {
    custom_surface(lavis_surface, lavis_emission, lavis_custom);
}
