#version 460
#include "mesh.glsl"
#include "common/motion.glsl"

layout(set = 2, binding = 0) readonly buffer PreviousInstances { Instance previous_instances[]; };
layout(location = 6) in vec3 in_previous_position;
// Both as the last frame's camera would see them.
layout(location = 0) out vec4 now;
layout(location = 1) out vec4 before;

void main() {
    vec3 position = to_world(instances[in_instance].rows, in_position);
    now = motion.previous_from_world * vec4(position, 1.0);
    before = motion.previous_from_world * vec4(to_world(previous_instances[in_instance].rows, in_previous_position), 1.0);
    place(position);
}
