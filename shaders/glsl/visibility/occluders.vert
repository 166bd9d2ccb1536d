#version 460
// Depth prepass for occlusion culling. Its depth equals the G-buffer's exactly.
#include "gbuffer/vertex_position.glsl"

void main() { place(to_world(placed_rows(instances[in_instance]), in_position)); }
