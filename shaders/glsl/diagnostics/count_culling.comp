#version 460
// Repeats a view's culling, and counts what each test keeps. Culling itself then pays nothing for it.
#include "counts.glsl"

shared uint kept[2 * CULLED_KINDS];

void note(bool is_of_cluster, uint kind, bool passes) {
    if (passes) atomicAdd(kept[uint(is_of_cluster) * CULLED_KINDS + kind], 1);
}

#define NOTE_CHOICE(lane, is_in_layers, is_at_level) \
    note(is_cluster(lane.part), CULLED_TESTED, is_in_layers); \
    note(is_cluster(lane.part), CULLED_BY_LOD, is_at_level)
#include "visibility/visibility_history.glsl"

layout(push_constant) uniform Push {
    uint has_history;
    // If so, the counts are followed by each instance's triangles.
    uint ranks;
};
layout(set = 2, binding = 6) readonly buffer History { ChunkVisibility history[]; };
layout(set = 2, binding = 7) buffer Counts { uint counts[]; };

bool is_candidate(Lane lane) { return true; }

bool is_wanted(Lane lane, Candidate candidate, inout uint joins) {
    ChunkVisibility seen = history[has_history * lane.part.history];
    bool is_visible = has_history == 0 || has_member(seen.small | seen.large, lane);
    note(is_cluster(lane.part), CULLED_BY_FRUSTUM, true);
    note(is_cluster(lane.part), CULLED_BY_CONE, has_history == 0 || !candidate.faces_away);
    note(is_cluster(lane.part), CULLED_BY_OCCLUSION, is_visible);
    return is_visible;
}

void main() {
    if (linear_group() >= culling.tile_count) return;
    uint own = gl_LocalInvocationIndex, joins;
    if (own < 2 * CULLED_KINDS) kept[own] = 0;
    barrier();
    Lane lane;
    uint slot = NO_MEMBER, level = NO_SET;
    if (find_lane(lane)) slot = bounds[lane.part.chunk].members[lane.place];
    if (slot != NO_MEMBER) level = test_member(lane, slot, joins);
    if (level != NO_SET && ranks != 0) {
        uvec4 of_levels = uvec4(bounds[lane.part.chunk].chunk.index_count, bounds[lane.part.chunk].chunk.coarse[culling.is_shadow].index_count);
        atomicAdd(counts[2 * CULLED_KINDS + slot], (is_cluster(lane.part) ? clusters[lane.part.cluster].index_count : of_levels[level]) / 3);
    }
    barrier();
    if (own < 2 * CULLED_KINDS) atomicAdd(counts[own], kept[own]);
}
