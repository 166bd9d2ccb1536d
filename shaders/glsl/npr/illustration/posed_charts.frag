#version 460
// Charts of skinned and morphed meshes, which the G-buffer cannot give.
#include "chart.glsl"

layout(location = 0) in vec3 at_rest;
layout(location = 0) out uvec4 words;

void main() {
    mat2x3 gradients = mat2x3(dFdx(at_rest), dFdy(at_rest));
    words = pack_chart(box_chart(at_rest, gradients, cross(gradients[0], gradients[1])));
}
