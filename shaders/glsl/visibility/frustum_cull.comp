#version 460
// Frustum culling, with no occlusion test. It keeps back faces, which outlines and shadows need.
#include "culling.glsl"

bool is_candidate(Lane lane) { return true; }

bool is_wanted(Lane lane, Candidate candidate, inout uint joins) { return true; }

void main() {
    Lane lane;
    cull(lane);
}
