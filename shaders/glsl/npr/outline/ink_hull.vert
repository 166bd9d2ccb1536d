#version 460
#include "hull.glsl"
#define VARYING out
#include "gbuffer/varyings.glsl"

void main() {
    place_hull();
    at_uvs = in_uvs;
    at_color = in_color;
}
