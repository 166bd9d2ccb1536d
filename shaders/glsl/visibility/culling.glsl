// GPU frustum culling and LOD selection, which write the indirect draws.
// One invocation lists the members of a chunk that are to be drawn, by level of detail and then in their own order,
// and writes the chunk's draws. Sets of members are two words of bits. Whoever includes this defines `is_wanted`.
#include "chunks.glsl"
#include "lib/scene.glsl"

layout(local_size_x = 32) in;

layout(set = 2, binding = 0) uniform Culling {
    // Each keeps its positive side.
    vec4 planes[6];
    uint chunk_count;
    uint required_flags;
    // Keeps only what last moved from the one update to just before the other.
    uint moved_since, moved_before;
    // The maximum screen-space error of a level of detail, in pixels.
    float max_error;
} culling;
layout(set = 2, binding = 1) readonly buffer Chunks { Chunk chunks[]; };
layout(set = 2, binding = 2) readonly buffer Members { uint members[]; };
layout(set = 2, binding = 3) readonly buffer Bounds { ChunkBounds bounds[]; };
layout(set = 2, binding = 4) writeonly buffer Visible { uint visible[]; };
layout(set = 2, binding = 5) writeonly buffer Commands { DrawCommand commands[]; };

// A member's box: its middle, and from there to the middles of three faces.
struct Box {
    vec3 center;
    mat3 axes;
};

// Whether to draw a member that is in the frustum. `bit` is its own in a set.
bool is_wanted(Chunk chunk, Box box, uvec2 bit);

bool is_in_frustum(Box box) {
    bool is_inside = true;
    for (int i = 0; i < 6; i++) {
        vec4 plane = culling.planes[i];
        is_inside = is_inside && dot(plane, vec4(box.center, 1.0)) + dot(abs(plane.xyz * box.axes), vec3(1.0)) >= 0.0;
    }
    return is_inside;
}

uvec2 candidate_members(uint index) {
    vec3 low = bounds[index].low.xyz - view.eye, high = bounds[index].high.xyz - view.eye, extent = (high - low) / 2.0;
    Box box = Box(low + extent, mat3(extent.x, 0, 0, 0, extent.y, 0, 0, 0, extent.z));
    return is_in_frustum(box) ? bounds[index].present : uvec2(0);
}

// Precise, because passes that find a surface again by equal depth must choose the same level.
uint level_of_detail(Chunk chunk, Box box, mat3 linear) {
    precise float scale = sqrt(max(dot(linear[0], linear[0]), max(dot(linear[1], linear[1]), dot(linear[2], linear[2]))));
    precise float nearest = dot(box.center, view.forward) - dot(abs(view.forward * box.axes), vec3(1.0));
    precise float pixel = 2.0 * view.half_extent.y / view.size.y * spread_at(max(nearest, 0.0));
    precise vec3 slack = culling.max_error * pixel - chunk.coarse_error * scale;
    return min(uint(slack.x > 0.0) + uint(slack.y > 0.0) + uint(slack.z > 0.0), chunk.level_count - 1);
}

// Takes the first member out of a set, and returns its place.
uint take_first(inout uvec2 set) {
    uint place = set.x != 0 ? findLSB(set.x) : 32 + findLSB(set.y);
    set &= set - uvec2(1, set.x == 0);
    return place;
}

void list_chunk(uint index, uvec2 candidates) {
    Chunk chunk = chunks[index];
    // A member's level is two bits, one in each of the last two sets.
    uvec2 survivors = uvec2(0), odd = survivors, coarse = survivors;
    while (candidates != uvec2(0)) {
        uint place = take_first(candidates);
        uvec2 bit = uvec2(place < 32, place >= 32) << place % 32;
        Instance instance = instances[members[chunk.first_member + place]];
        mat3 linear = bounding_linear(instance);
        vec3 size = chunk.half_size;
        Box box = Box(to_world(instance.rows, chunk.center), mat3(linear[0] * size.x, linear[1] * size.y, linear[2] * size.z));
        bool is_chosen = (instance.flags & culling.required_flags) == culling.required_flags && (instance.layers & view.layers) != 0
            && instance.moved_in >= culling.moved_since && instance.moved_in < culling.moved_before;
        if (is_chosen && is_in_frustum(box) && is_wanted(chunk, box, bit)) {
            uint level = level_of_detail(chunk, box, linear);
            survivors |= bit;
            odd |= bit * (level & 1);
            coarse |= bit * (level >> 1);
        }
    }

    uvec4 first_indices = uvec4(chunk.first_index, chunk.coarse_first_index), index_counts = uvec4(chunk.index_count, chunk.coarse_index_count);
    uint next = index * CHUNK_SIZE;
    for (uint level = 0; level < chunk.level_count; level++) {
        uvec2 set = survivors & ((level & 1) != 0 ? odd : ~odd) & (level >= 2 ? coarse : ~coarse);
        uint first = next;
        while (set != uvec2(0)) visible[next++] = members[chunk.first_member + take_first(set)];
        commands[chunk.first_draw + level] = DrawCommand(index_counts[level], next - first, first_indices[level], chunk.first_vertex, first);
    }
}
