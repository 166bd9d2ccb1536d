#version 460
// Inks lines of up to two pixels.
#include "find_edges.glsl"

layout(location = 0) out vec4 ink;

void main() {
    Edge edge = edge_at(ivec2(gl_FragCoord));
    if (edge.reach <= 0.0) discard;
    ink = edge.color * min(edge.reach, 1.0);
}
