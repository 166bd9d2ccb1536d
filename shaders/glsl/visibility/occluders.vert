#version 460
// Depth alone, and exactly the G-buffer's.
#include "gbuffer/vertex_position.glsl"

void main() { place(to_world(instances[in_instance].rows, in_position)); }
