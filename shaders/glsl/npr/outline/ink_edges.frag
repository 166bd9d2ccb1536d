#version 460
// Edge-detected outlines, up to two pixels wide.
#include "find_edges.glsl"

layout(location = 0) out vec4 ink;

void main() {
    Edge edge = edge_at(ivec2(gl_FragCoord));
    if (edge.radius <= 0.0) discard;
    ink = edge.color * min(edge.radius, 1.0);
}
