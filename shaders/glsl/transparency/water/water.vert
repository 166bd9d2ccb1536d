#version 460
#include "gbuffer/vertex_attributes.glsl"

void main() { place(to_world(instances[in_instance].rows, in_position)); }
