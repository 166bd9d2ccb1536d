#version 460
// Vertex shader for inverted-hull outlines.
#include "hull.glsl"
#define VARYING out
#include "gbuffer/varyings.glsl"

void main() {
    place_hull();
    v_uvs = in_uvs;
    v_color = in_color * instance_tint(in_instance);
}
