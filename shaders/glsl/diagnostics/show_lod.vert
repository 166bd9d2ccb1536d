#version 460
// Vertex shader of the debug view of levels of detail.
#include "gbuffer/vertex_position.glsl"

layout(set = 2, binding = 0) readonly buffer Tags { uvec2 tags[]; };
layout(location = 0) flat out uvec2 v_tag;

void main() {
    v_tag = tags[gl_InstanceIndex];
    place(to_world(placed_rows(instances[in_instance]), in_position));
}
