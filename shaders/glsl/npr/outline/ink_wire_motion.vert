#version 460
// Motion vectors for wire outlines.
#include "wire.glsl"
#include "temporal/velocity_vertex.glsl"

layout(set = 2, binding = 4) readonly buffer PreviousPositions { float previous_positions[]; };

void main() {
    WireCorner corner = place_wire();
    note_motion(corner.slot, vertex_in(positions, corner.vertex), vertex_in(previous_positions, corner.vertex));
}
