// The vertex shader of the passes that color a hull. Its fragments are handed the surface that it was pushed out from.
#include "hull.glsl"
#define VARYING out
#include "gbuffer/varyings.glsl"
#include "hull_varyings.glsl"

void main() {
    Ink ink = ink_of_material(draw_material);
    v_tint_and_width = vec2(ink.tint, place_hull());
    v_features = materials[draw_material].features;
    v_maps = materials[draw_material].maps;
    v_ink = ink.color * ((DRAW_FEATURES & v_features & FEATURE_VERTEX_INK) != 0 ? vec4(in_color.rgb, 1.0) : vec4(1.0));
    vec4 rows[3] = placed_rows(instances[in_instance]);
    v_position = to_world(rows, in_position);
    v_normal = normalize_or(normal_matrix(linear_part(rows)) * from_octahedral(in_normals.xy), -view.forward);
    v_tangent = vec4(0.0);
    v_uvs = in_uvs;
    v_color = in_color * instance_tint(in_instance);
    v_instance = in_instance;
}
