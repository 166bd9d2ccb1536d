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
    // Of its own rotation only the lean of its Y is kept, so a label on a figure that turns is never seen edge on.
    mat3 own = linear_part(rows);
    vec2 lean = normalize_or(vec3(own[1].xy, 0.0), vec3(0.0, 1.0, 0.0)).xy;
    vec3 scale = vec3(length(own[0]) * (determinant(own) < 0.0 ? -1.0 : 1.0), length(own[1]), length(own[2]));
    own = mat3(vec3(lean.y, -lean.x, 0.0) * scale.x, vec3(lean, 0.0) * scale.y, vec3(0.0, 0.0, scale.z));
    mat3 turned = transpose(mat3(cross(up, back), up, back) * own);
    return vec4[](vec4(turned[0], rows[0].w), vec4(turned[1], rows[1].w), vec4(turned[2], rows[2].w));
}
