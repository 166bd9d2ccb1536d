#version 460
// Brings a skinned or morphed instance's BVH into its pose. The tree keeps its shape, and only its boxes change.
// One workgroup takes one instance, and climbs its tree a level at a time.
#include "bvh_layout.glsl"
#include "lib/groups.glsl"

layout(local_size_x = 128) in;

struct RefitJob {
    uint first_index, first_vertex;
    uint first_triangle, triangle_count;
    // Nodes are in breadth-first order. `levels` lists where each level starts, and then where the last one ends.
    uint first_level, level_count;
};

layout(push_constant) uniform Push { uint job_count; };
layout(set = 2, binding = 0) readonly buffer Jobs { RefitJob jobs[]; };
layout(set = 2, binding = 1) readonly buffer Levels { uint levels[]; };
layout(set = 2, binding = 2) readonly buffer Indices { uint indices[]; };
layout(set = 2, binding = 3) readonly buffer Positions { float positions[]; };
layout(set = 2, binding = 4) coherent buffer Triangles { BvhTriangle triangles[]; };
layout(set = 2, binding = 5) coherent buffer Nodes { BvhNode nodes[]; };

vec3 corner(RefitJob job, uint index) {
    uint word = 3 * (job.first_vertex + indices[job.first_index + index]);
    return vec3(positions[word], positions[word + 1], positions[word + 2]);
}

BvhChild refitted(uint reference, uint parent) {
    if (reference < BVH_LEAF) {
        BvhChild children[2] = nodes[reference].children;
        return BvhChild(min(children[0].low, children[1].low), reference, max(children[0].high, children[1].high), parent);
    }
    BvhChild leaf = BvhChild(vec3(1e37), reference, vec3(-1e37), parent);
    for (uint i = 0; i < triangle_count(reference); i++) {
        BvhTriangle triangle = triangles[first_triangle(reference) + i];
        leaf.low = min(min(leaf.low, triangle.a), min(triangle.b, triangle.c));
        leaf.high = max(max(leaf.high, triangle.a), max(triangle.b, triangle.c));
    }
    return leaf;
}

void main() {
    if (linear_group() >= job_count) return;
    RefitJob job = jobs[linear_group()];
    for (uint i = gl_LocalInvocationIndex; i < job.triangle_count; i += gl_WorkGroupSize.x) {
        uint index = triangles[job.first_triangle + i].index;
        triangles[job.first_triangle + i] = BvhTriangle(corner(job, 3 * index), index, corner(job, 3 * index + 1), corner(job, 3 * index + 2));
    }
    for (uint level = job.first_level + job.level_count; level > job.first_level; level--) {
        memoryBarrierBuffer();
        barrier();
        for (uint node = levels[level - 1] + gl_LocalInvocationIndex; node < levels[level]; node += gl_WorkGroupSize.x) {
            for (int side = 0; side < 2; side++) nodes[node].children[side] = refitted(nodes[node].children[side].reference, nodes[node].children[side].parent);
        }
    }
}
