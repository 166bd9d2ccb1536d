// The GPU scene's instances, by index.
#include "lib/detail/instance_row.glsl"
#include "view.glsl"
#pragma lavis_input(scene: SceneTables = instances, appearances)

// Per-instance data that most instances leave at its default. Those all use row 0.
struct Appearance {
    vec4 tint;
    vec4 parameters;
    vec3 highlight;
    uint shows_through;
    // The rows of the joint that carries a character's head.
    vec4 head_joint[3];
};

layout(set = 1, binding = 1) readonly buffer Instances { Instance instances[]; };
layout(set = 1, binding = 7) readonly buffer Appearances { Appearance appearances[]; };

mat3 linear_part(vec4 rows[3]) { return transpose(mat3(rows[0].xyz, rows[1].xyz, rows[2].xyz)); }

// The eye is subtracted from the translation first, so that large coordinates cancel before they lose precision.
vec3 to_world(vec4 rows[3], vec3 point) {
    return linear_part(rows) * point + (vec3(rows[0].w, rows[1].w, rows[2].w) - view.eye);
}

// From an instance's own space to positions relative to the eye.
mat4x3 instance_transform(uint instance) {
    vec4 rows[3] = instances[instance].rows;
    mat3 linear = linear_part(rows);
    return mat4x3(linear[0], linear[1], linear[2], to_world(rows, vec3(0.0)));
}

uint instance_material(uint instance) { return instances[instance].material; }

uint appearance_row(uint instance) { return instances[instance].flags >> APPEARANCE_SHIFT; }

vec4 instance_tint(uint instance) {
    vec4 tint = vec4(1.0);
    // A loop and not an `if`: a software driver skips a zero-trip loop, but runs a branch with its lanes masked.
    for (uint row = appearance_row(instance); row != 0; row = 0) tint = appearances[row].tint;
    return tint;
}

vec4 instance_parameters(uint instance) { return appearances[appearance_row(instance)].parameters; }
