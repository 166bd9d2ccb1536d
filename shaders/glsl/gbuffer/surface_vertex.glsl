// The vertex shader of every pass that evaluates materials.
#include "vertex_attributes.glsl"
#include "lib/material/features.glsl"
#define VARYING out
#include "varyings.glsl"

void main() {
    vec4 rows[3] = instances[in_instance].rows;
    mat3 linear = linear_part(rows);
    vec4 tangent = in_tangent * 2.0 - 1.0;
    at_position = to_world(rows, in_position);
    at_normal = normalize_or(normal_matrix(linear) * from_octahedral(in_normals.xy), -view.forward);
    if (MAPS != 0 || FEATURES != 0) {
        at_tangent = vec4(normalize_or(linear * tangent.xyz, vec3(0.0)), determinant(linear) < 0.0 ? -tangent.w : tangent.w);
        at_uvs = in_uvs;
    }
    at_color = in_color;
    at_instance = in_instance;
    place(at_position);
}
