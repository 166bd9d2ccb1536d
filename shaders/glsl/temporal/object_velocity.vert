#version 460
// Motion vectors of moving objects.
#include "gbuffer/vertex_attributes.glsl"
#include "velocity_vertex.glsl"

layout(location = 6) in vec3 in_previous_position;

void main() {
    place(to_world(placed_rows(instances[in_instance]), in_position));
    note_motion(in_instance, in_position, in_previous_position);
}
