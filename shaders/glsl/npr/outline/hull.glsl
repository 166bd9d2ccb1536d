// Inverted-hull outlines: extrudes each vertex along its welded normal, so that hard edges stay closed.
#include "gbuffer/vertex_attributes.glsl"
#include "inks.glsl"

layout(push_constant) uniform Draw { uint draw_material; };

void place_hull() {
    Ink ink = ink_of_material(draw_material);
    vec4 rows[3] = placed_rows(instances[in_instance]);
    vec3 position = to_world(rows, in_position);
    vec3 outward = normalize_or(normal_matrix(linear_part(rows)) * from_octahedral(in_normals.zw), vec3(0.0));
    place(position + outward * (ink.thickness + ink.screen_thickness * 2.0 * max(half_height_at(position), 0.0)));
    if ((instances[in_instance].flags & INSTANCE_INKED) == 0) gl_ClipDistance[0] = -1.0;
}
