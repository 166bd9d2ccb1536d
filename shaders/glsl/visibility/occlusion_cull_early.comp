#version 460
// Occlusion culling, phase 1: lists last frame's visible instances, small or large. After a cut, all large ones.
#include "visibility_history.glsl"

layout(set = 2, binding = 6) readonly buffer History { ChunkVisibility history[]; };
layout(push_constant) uniform Choice {
    uint wants_large;
    uint is_first;
};

bool is_candidate(Lane lane) {
    ChunkVisibility last = history[lane.part.history];
    return has_member(wants_large * (last.large | is_first * ~0u) | (1 - wants_large) * last.small, lane);
}

bool is_wanted(Lane lane, Candidate candidate, inout uint joins) { return !candidate.faces_away && any(bvec2(wants_large == 0, is_large(candidate))); }

void main() {
    Lane lane;
    cull(lane);
}
