// Turns billboards toward the view being drawn.
#include "lib/math.glsl"
#include "lib/scene.glsl"

// An instance's transform in this view.
vec4[3] rows_in_view(Instance instance) {
    vec4 rows[3] = instance.rows;
    if ((instance.flags & INSTANCE_BILLBOARD) == 0) return rows;
    vec3 origin = to_world(rows, vec3(0.0)), back = -view.forward, up = transpose(mat3(view.view_from_world))[1];
    if ((instance.flags & INSTANCE_UPRIGHT) != 0) {
        back = normalize_or(mix(-origin, back, bvec3(view.is_orthographic != 0)) * vec3(1.0, 0.0, 1.0), vec3(0.0, 0.0, 1.0));
        up = vec3(0.0, 1.0, 0.0);
    }
    mat3 turned = transpose(mat3(cross(up, back), up, back) * linear_part(rows));
    return vec4[](vec4(turned[0], rows[0].w), vec4(turned[1], rows[1].w), vec4(turned[2], rows[2].w));
}
