#version 460
// Motion vectors for inverted-hull outlines.
#include "hull.glsl"
#include "temporal/velocity_vertex.glsl"

layout(location = 6) in vec3 in_previous_position;

void main() {
    place_hull();
    note_motion(in_instance, in_position, in_previous_position);
}
