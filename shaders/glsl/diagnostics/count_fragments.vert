#version 460
// Vertex shader for counting each instance's fragments.
#include "gbuffer/vertex_position.glsl"

layout(location = 0) flat out uint v_instance;

void main() {
    v_instance = in_instance;
    place(to_world(placed_rows(instances[in_instance]), in_position));
}
