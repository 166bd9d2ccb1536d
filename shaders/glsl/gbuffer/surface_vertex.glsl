// The vertex shader of every pass that evaluates materials.
#include "vertex_attributes.glsl"
#include "specialization.glsl"
#define VARYING out
#include "varyings.glsl"

void main() {
    vec4 rows[3] = placed_rows(instances[in_instance]);
    mat3 linear = linear_part(rows);
    vec4 tangent = in_tangent * 2.0 - 1.0;
    v_position = to_world(rows, in_position);
    v_normal = normalize_or(normal_matrix(linear) * from_octahedral(in_normals.xy), -view.forward);
    if (DRAW_MAPS != 0 || DRAW_FEATURES != 0) {
        v_tangent = vec4(normalize_or(linear * tangent.xyz, vec3(0.0)), determinant(linear) < 0.0 ? -tangent.w : tangent.w);
        v_uvs = in_uvs;
    }
    v_color = in_color * instance_tint(in_instance);
    if ((DRAW_FEATURES & FEATURE_GENERAL) != 0) {
        uint slot = instance_material(in_instance);
        v_features = materials[slot].features;
        v_maps = materials[slot].maps;
    }
    v_instance = in_instance;
    place(v_position);
}
