// Inverted-hull outlines: extrudes each vertex along its welded normal, so that hard edges stay closed.
#define MATERIAL_MAPS
#include "gbuffer/specialization.glsl"
#include "gbuffer/vertex_attributes.glsl"
#include "lib/material/uv_animation.glsl"
#include "inks.glsl"

layout(push_constant) uniform Draw { uint draw_material; };

// The fraction of the thickness that a map or the vertex's alpha leaves.
float painted_width() {
    SurfacePoint point = surface_point(in_instance, vec3(0.0), vec3(0.0), vec2(0.0));
    point.uvs = in_uvs;
    point.features &= DRAW_FEATURES;
    point.maps &= DRAW_MAPS;
    animate_uvs(point);
    return READ_MAP(point, MAP_INK_WIDTH).g * (HAS_FEATURE(point, FEATURE_VERTEX_INK) ? in_color.a : 1.0);
}

// Returns the painted width.
float place_hull() {
    Ink ink = ink_of_material(draw_material);
    vec4 rows[3] = placed_rows(instances[in_instance]);
    vec3 position = to_world(rows, in_position);
    vec3 outward = normalize_or(normal_matrix(linear_part(rows)) * from_octahedral(in_normals.zw), vec3(0.0));
    float width = painted_width(), thickness = ink.thickness + ink.screen_thickness * 2.0 * max(half_height_at(position), 0.0);
    position += outward * thickness * width;
    // In a dent the hull folds over and comes through the surface. Moved away along the eye's ray, it stays under
    // eyes and mouths, and keeps its place in the picture.
    place(position - toward_eye(position) * thickness * materials[draw_material].hull_depth_offset);
    gl_ClipDistance[0] = (instances[in_instance].flags & INSTANCE_INKED) == 0 ? -1.0 : dot(view.clip_plane, vec4(position, 1.0));
    return width;
}
