#version 460
// Surface coordinates of skinned and morphed meshes, which the G-buffer cannot give.
#include "surface_coords.glsl"

layout(location = 0) in vec3 at_rest;
layout(location = 0) out uvec4 words;

void main() {
    mat2x3 gradients = mat2x3(dFdx(at_rest), dFdy(at_rest));
    words = pack_coords(box_coords(at_rest, gradients, cross(gradients[0], gradients[1])));
}
