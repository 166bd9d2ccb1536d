// The scene's instances, by slot.
#include "lib/detail/instance_row.glsl"
#include "view.glsl"

const uint INSTANCE_CASTS_SHADOWS = 1u << 0;
const uint INSTANCE_INKED = 1u << 4;

layout(set = 1, binding = 1) readonly buffer Instances { Instance instances[]; };

mat3 linear_part(vec4 rows[3]) { return transpose(mat3(rows[0].xyz, rows[1].xyz, rows[2].xyz)); }

// The eye is subtracted first, while both numbers are large.
vec3 to_world(vec4 rows[3], vec3 point) {
    return linear_part(rows) * point + (vec3(rows[0].w, rows[1].w, rows[2].w) - view.eye);
}
