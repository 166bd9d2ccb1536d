#version 460
// Leaves a disc's color and radius on each edge, to be spread into a wide line.
#include "find_edges.glsl"

layout(location = 0) out vec4 color;
layout(location = 1) out float reach;

void main() {
    Edge edge = edge_at(ivec2(gl_FragCoord));
    color = edge.color;
    reach = edge.reach;
}
