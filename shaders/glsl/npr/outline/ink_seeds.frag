#version 460
// Edge-detected outlines: seeds the distance transform with a disc of ink at each edge.
#include "find_edges.glsl"
#include "seed.glsl"

// The disc's radius; which pixel the line belongs to; and its brush's wobble times the radius.
layout(location = 0) out vec4 seed;

void main() {
    Edge edge = edge_at(ivec2(gl_FragCoord));
    seed = vec4(edge.radius, edge.radius > 0.0 ? pack_owner(edge.owner, edge.is_beside) : 0.0, edge.wobble * edge.radius);
}
