#version 460
// Wide outlines: seeds the distance transform with a color and a radius at each edge.
#include "find_edges.glsl"

layout(location = 0) out vec4 color;
layout(location = 1) out float radius;

void main() {
    Edge edge = edge_at(ivec2(gl_FragCoord));
    color = edge.color;
    radius = edge.radius;
}
