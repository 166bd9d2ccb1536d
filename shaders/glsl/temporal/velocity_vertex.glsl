// Motion vectors: what a vertex shader hands to `velocity_fragment.glsl`.
#include "gbuffer/billboard.glsl"
#include "motion_vectors.glsl"

layout(set = 2, binding = 8) readonly buffer PreviousInstances { Instance previous_instances[]; };
// Both as the last frame's camera would see them.
layout(location = 0) out vec4 now;
layout(location = 1) out vec4 before;

// The positions are the mesh's own.
void note_motion(uint slot, vec3 position, vec3 previous_position) {
    now = reprojection.previous_from_world * vec4(to_world(rows_in_view(instances[slot]), position), 1.0);
    before = reprojection.previous_from_world * vec4(to_world(rows_in_view(previous_instances[slot]), previous_position), 1.0);
    if ((instances[slot].flags & INSTANCE_TELEPORTED) != 0) before = now;
}
