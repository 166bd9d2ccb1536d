#version 460
#include "geometry/mesh.glsl"

void main() { place(to_world(instances[in_instance].rows, in_position)); }
