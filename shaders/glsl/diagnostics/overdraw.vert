#version 460
// Vertex shader for counting each pixel's fragments.
#include "gbuffer/vertex_position.glsl"

void main() { place(to_world(placed_rows(instances[in_instance]), in_position)); }
