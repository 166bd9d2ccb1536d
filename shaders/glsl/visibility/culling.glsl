// GPU frustum culling and LOD selection, which write the indirect draws.
// Each invocation tests one instance, or one cluster of one. The survivors are listed by level of detail and then in
// their own order, by counting bits, so no list depends on timing. The shader defines `is_candidate` and `is_wanted`.
#include "chunks.glsl"
#include "lib/groups.glsl"
#include "lib/scene.glsl"

layout(local_size_x = 64) in;

layout(set = 2, binding = 0) uniform Culling {
    // Each keeps its positive side. The frustum's come first, and then any that bound the shadows that are in sight.
    vec4 planes[12];
    uint plane_count;
    uint first_tile, tile_count;
    uint required_flags;
    // Keeps only what last moved in an update of this half-open range.
    uint moved_since, moved_before;
    // The maximum screen-space error of a level of detail and of a cluster, in pixels.
    float max_error, max_cluster_error;
    uint is_shadow;
} culling;
layout(set = 2, binding = 3) readonly buffer Bounds { BoundedChunk bounds[]; };
layout(set = 2, binding = 4) writeonly buffer Visible { uint visible[]; };
layout(set = 2, binding = 5) writeonly buffer Commands { DrawCommand commands[]; };
// The tiles follow the parts, in rows of the same size.
layout(set = 2, binding = 10) readonly buffer Parts { DrawPart parts[]; };
layout(set = 2, binding = 11) readonly buffer Clusters { Cluster clusters[]; };
layout(constant_id = 0) const bool HAS_CLUSTERS = false;

// An oriented bounding box (OBB). Each axis runs from the center to the middle of a face.
struct Box {
    vec3 center;
    mat3 axes;
};

// One invocation's work.
struct Lane {
    DrawPart part;
    // Its member's place in the chunk, and the lanes of its part.
    uint place;
    uvec2 peers;
};

struct Candidate {
    Box box;
    uint index_count;
    bool faces_away;
};

// Sets of lanes, of two words each: the survivors at each level, and two more for whoever includes this.
const uint LANE_SETS = MAX_LEVELS + 2;
const uint NO_SET = 0xffffffff;
shared uint lane_sets[2 * LANE_SETS];

// Whether to test a lane at all, and whether to draw one that is in the frustum. It may also name a set to join.
bool is_candidate(Lane lane);
bool is_wanted(Lane lane, Candidate candidate, inout uint joins);

uvec2 lanes_below(uint lane) { return uvec2(lane >= 32 ? ~0u : (1u << lane) - 1, lane >= 64 ? ~0u : (1u << max(lane, 32) - 32) - 1); }

uint count_of(uvec2 set) { return bitCount(set.x) + bitCount(set.y); }

uvec2 lanes_in(uint set, Lane lane) { return uvec2(lane_sets[2 * set], lane_sets[2 * set + 1]) & lane.peers; }

bool is_cluster(DrawPart part) { return HAS_CLUSTERS && part.cluster != NO_CLUSTER; }

bool is_in_frustum(Box box) {
    bool is_inside = true;
    for (uint i = 0; i < culling.plane_count && is_inside; i++) {
        vec4 plane = culling.planes[i];
        is_inside = dot(plane, vec4(box.center, 1.0)) + dot(abs(plane.xyz * box.axes), vec3(1.0)) >= 0.0;
    }
    return is_inside;
}

Box box_between(vec3 low, vec3 high) {
    vec3 extent = (high - low) / 2.0;
    return Box(low + extent, mat3(extent.x, 0, 0, 0, extent.y, 0, 0, 0, extent.z));
}

bool is_chunk_in_frustum(uint index) { return is_in_frustum(box_between(bounds[index].low.xyz - view.eye, bounds[index].high.xyz - view.eye)); }

// In world units. Precise, because passes that find a surface again by equal depth must choose the same level.
float pixel_size_at(float depth) {
    precise float size = 2.0 * view.half_extent.y / view.size.y * spread_at(max(depth, 0.0));
    return size;
}

uint level_of_detail(uint chunk, Box box, float scale) {
    precise float nearest = dot(box.center, view.forward) - dot(abs(view.forward * box.axes), vec3(1.0));
    precise vec3 slack = culling.max_error * pixel_size_at(nearest) - bounds[chunk].chunk.coarse[culling.is_shadow].error * scale;
    return uint(slack.x > 0.0) + uint(slack.y > 0.0) + uint(slack.z > 0.0);
}

// A parent's sphere holds its children's and its error is larger, so each patch is drawn at exactly one level.
// Karis, Stubbe and Wihlidal, "A Deep Dive into Nanite Virtualized Geometry", 2021.
bool is_fine_enough(vec4 sphere, float error, vec4 rows[3], float scale) {
    precise float nearest = dot(to_world(rows, sphere.xyz), view.forward) - sphere.w * scale;
    precise float slack = culling.max_cluster_error * pixel_size_at(nearest) - error * scale;
    return slack > 0.0;
}

// Normal cone culling, in the mesh's own space, where no scale has bent its normals.
bool faces_away(uint cluster, Box box, mat3 linear) {
    bool is_parallel = view.is_orthographic != 0;
    vec3 view_ray = inverse(linear) * mix(box.center, view.forward, bvec3(is_parallel));
    vec4 cone = clusters[cluster].cone;
    return dot(view_ray, cone.xyz) > cone.w * length(view_ray) + length(clusters[cluster].half_size) * float(!is_parallel);
}

// Lets a shader count what passes the tests that come before the frustum's.
#ifndef NOTE_CHOICE
#define NOTE_CHOICE(lane, is_in_layers, is_at_level)
#endif

// Returns the level at which to draw it.
uint test_member(Lane lane, uint slot, inout uint joins) {
    Instance instance = instances[slot];
    bool is_chosen = (instance.flags & culling.required_flags) == culling.required_flags && (instance.layers & view.layers) != 0
        && instance.moved_in >= culling.moved_since && instance.moved_in < culling.moved_before;
    uint chunk = lane.part.chunk, cluster = lane.part.cluster, index_count = bounds[chunk].chunk.index_count;
    mat3 linear = bounding_linear(instance);
    precise float scale = sqrt(max(dot(linear[0], linear[0]), max(dot(linear[1], linear[1]), dot(linear[2], linear[2]))));
    vec3 center = bounds[chunk].chunk.center, size = bounds[chunk].chunk.half_size;
    bool is_at_level = is_chosen;
    if (is_cluster(lane.part)) {
        is_at_level = is_chosen && is_fine_enough(clusters[cluster].sphere, clusters[cluster].error, instance.rows, scale)
            && !is_fine_enough(clusters[cluster].parent_sphere, clusters[cluster].parent_error, instance.rows, scale);
        center = clusters[cluster].center;
        size = clusters[cluster].half_size;
        index_count = clusters[cluster].index_count;
    }
    Box box = Box(to_world(instance.rows, center), mat3(linear[0] * size.x, linear[1] * size.y, linear[2] * size.z));
    NOTE_CHOICE(lane, is_chosen, is_at_level);
    if (!is_at_level || !is_in_frustum(box)) return NO_SET;
    // A wall blocks light from either side.
    bool is_back = is_cluster(lane.part) && bounds[chunk].chunk.is_single_sided > culling.is_shadow && faces_away(cluster, box, linear);
    if (!is_wanted(lane, Candidate(box, index_count, is_back), joins)) return NO_SET;
    return is_cluster(lane.part) ? 0 : min(level_of_detail(chunk, box, scale), bounds[chunk].chunk.level_count - 1);
}

void write_draws(Lane lane, uint first) {
    uint chunk = lane.part.chunk, count = is_cluster(lane.part) ? 1 : bounds[chunk].chunk.level_count;
    uvec4 first_indices = uvec4(bounds[chunk].chunk.first_index, bounds[chunk].chunk.coarse[culling.is_shadow].first_index);
    uvec4 index_counts = uvec4(bounds[chunk].chunk.index_count, bounds[chunk].chunk.coarse[culling.is_shadow].index_count);
    if (is_cluster(lane.part)) {
        first_indices.x = clusters[lane.part.cluster].first_index;
        index_counts.x = clusters[lane.part.cluster].index_count;
    }
    for (uint level = 0; level < count; level++) {
        uint survivors = count_of(lanes_in(level, lane));
        commands[lane.part.first_draw + level] = DrawCommand(index_counts[level], survivors, first_indices[level], bounds[chunk].chunk.first_vertex, first);
        first += survivors;
    }
}

// This invocation's work. It returns false for those past the end of their tile.
bool find_lane(out Lane lane) {
    DrawPart row = parts[culling.first_tile + linear_group()];
    CullTile tile = CullTile(uvec2(row.chunk, row.cluster), row.first_draw, row.history);
    uint own = gl_LocalInvocationIndex;
    uvec2 begun = tile.starts & lanes_below(own + 1), later = tile.starts & ~begun;
    uint first = begun.y != 0 ? 32 + findMSB(begun.y) : findMSB(begun.x);
    uint end = later.x != 0 ? findLSB(later.x) : later.y != 0 ? 32 + findLSB(later.y) : tile.lane_count;
    lane = Lane(parts[tile.first_part + count_of(begun) - 1], own - first, lanes_below(end) & ~lanes_below(first));
    return own < end;
}

// All invocations of a workgroup must call it. It returns whether this one is the first of a part.
bool cull(out Lane lane) {
    if (linear_group() >= culling.tile_count) return false;
    bool has_work = find_lane(lane);
    uint own = gl_LocalInvocationIndex;
    if (own < 2 * LANE_SETS) lane_sets[own] = 0;

    uint slot = NO_MEMBER, level = NO_SET, joins = NO_SET;
    if (has_work && is_candidate(lane) && is_chunk_in_frustum(lane.part.chunk)) slot = bounds[lane.part.chunk].members[lane.place];
    // Loops and not branches: a software driver skips a zero-trip loop, but runs a branch with its lanes masked.
    for (bool is_due = slot != NO_MEMBER; is_due; is_due = false) level = test_member(lane, slot, joins);
    barrier();
    if (level != NO_SET) atomicOr(lane_sets[2 * level + own / 32], 1u << own % 32);
    if (joins != NO_SET) atomicOr(lane_sets[2 * joins + own / 32], 1u << own % 32);
    barrier();

    uint first = linear_group() * CHUNK_SIZE + own - lane.place;
    for (bool is_due = lane.place == 0; is_due; is_due = false) write_draws(lane, first);
    for (bool is_due = level != NO_SET; is_due; is_due = false) {
        for (uint finer = 0; finer < level; finer++) first += count_of(lanes_in(finer, lane));
        visible[first + count_of(lanes_in(level, lane) & lanes_below(own))] = slot;
    }
    return lane.place == 0;
}
