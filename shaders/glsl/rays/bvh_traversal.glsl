// The back end for any device: walks the software BVH, the nearer child first. A GPU would keep a stack in memory, so it
// has none. Áfra and Szirmay-Kalos, "Stackless Multi-BVH Traversal for CPU, MIC and GPU Ray Tracing", 2014.
#include "bvh_layout.glsl"
#pragma lavis_input(rays: RayScene = bvh_nodes, bvh_triangles)

// Node 0 only names the root of the instances' tree.
layout(set = 1, binding = 18) readonly buffer BvhNodes { BvhNode bvh_nodes[]; };
layout(set = 1, binding = 19) readonly buffer BvhTriangles { BvhTriangle bvh_triangles[]; };

vec3 safe_inverse(vec3 direction) { return 1.0 / mix(direction, vec3(1e-30), lessThan(abs(direction), vec3(1e-30))); }

// Where a ray enters a box, or a negative number if it does not before `limit`. Rounding never loses a box.
float box_entry(BvhChild box, vec3 origin, vec3 inverse_direction, float limit) {
    vec3 a = (box.low - origin) * inverse_direction, b = (box.high - origin) * inverse_direction;
    float entry = max(largest(min(a, b)), 0.0), exit = min(-largest(-max(a, b)), limit);
    return entry <= exit * 1.000001 ? entry : -1.0;
}

// From offsets to a space in which the ray is the Z axis, and Z is the distance along it.
mat3 ray_space(vec3 direction) {
    vec3 across = normalize(abs(direction.x) > abs(direction.y) ? vec3(-direction.z, 0.0, direction.x) : vec3(0.0, direction.z, -direction.y));
    return transpose(mat3(across, normalize(cross(direction, across)), direction / dot(direction, direction)));
}

// Two triangles that share an edge work it out alike, so no ray slips between them.
// Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection", 2013.
bool meets_triangle(BvhTriangle triangle, vec3 origin, mat3 space, inout RayHit hit) {
    precise vec3 a = space * (triangle.a - origin), b = space * (triangle.b - origin), c = space * (triangle.c - origin);
    precise vec3 areas = vec3(b.x * c.y - b.y * c.x, c.x * a.y - c.y * a.x, a.x * b.y - a.y * b.x);
    float total = areas.x + areas.y + areas.z, distance = dot(areas, vec3(a.z, b.z, c.z)) / total;
    bool is_inside = total != 0.0 && (largest(areas) <= 0.0 || largest(-areas) <= 0.0);
    if (!is_inside || !(distance > 0.0 && distance < hit.distance)) return false;
    hit = RayHit(hit.instance, triangle.index, areas.yz / total, distance, total < 0.0);
    return true;
}

// Where a walk stands in one tree.
struct BvhWalk {
    // The child that it last took, as `BvhChild.parent` names one.
    uint place;
    // A bit for each level on the way there, the lowest for the last: whether the other child is still to be visited.
    uint trail;
};

// Climbs to the next child that was put off, and returns its reference.
uint backtrack(inout BvhWalk walk) {
    if (walk.trail == 0) return BVH_NONE;
    for (; (walk.trail & 1) == 0; walk.trail >>= 1) walk.place = bvh_nodes[walk.place / 2].children[0].parent;
    walk = BvhWalk(walk.place ^ 1, walk.trail ^ 1);
    return bvh_nodes[walk.place / 2].children[walk.place % 2].reference;
}

RayHit find_hit(Ray ray, bool takes_any) {
    RayHit hit = RayHit(NO_INSTANCE, 0, vec2(0.0), ray.max_distance, true);
    uint node = bvh_nodes[0].children[0].reference, instance = NO_INSTANCE, flags = 0;
    BvhWalk walk = BvhWalk(0, 0), outer = walk;
    vec3 origin = vec3(0.0), direction = vec3(0.0);
    // It has no `continue` or `break`, for which Intel's compiler would hold a second copy of its variables.
    while (node != BVH_NONE) {
        // These are worked out again in each iteration, which takes fewer registers than keeping them.
        if (instance == NO_INSTANCE) {
            origin = ray.origin + view.eye;
            direction = ray.direction;
        }
        vec3 inverse_direction = safe_inverse(direction);
        while (node < BVH_LEAF) {
            BvhChild children[2] = bvh_nodes[node].children;
            float first = box_entry(children[0], origin, inverse_direction, hit.distance);
            float second = box_entry(children[1], origin, inverse_direction, hit.distance);
            bool takes_second = first < 0.0 || (second >= 0.0 && second < first);
            walk = BvhWalk(2 * node + uint(takes_second), 2 * walk.trail + uint(min(first, second) >= 0.0));
            node = max(first, second) < 0.0 ? BVH_NONE : takes_second ? children[1].reference : children[0].reference;
        }
        uint leaf = node;
        node = BVH_NONE;
        if (leaf != BVH_NONE && instance == NO_INSTANCE) {
            RayInstance entered = ray_instances[leaf - BVH_LEAF];
            if ((entered.flags & instance_mask(ray)) != 0 && passes_layer_test(ray, leaf - BVH_LEAF)) {
                instance = leaf - BVH_LEAF;
                flags = entered.flags;
                mat3x4 rows = mat3x4(entered.object_from_world[0], entered.object_from_world[1], entered.object_from_world[2]);
                direction = vec4(ray.direction, 0.0) * rows;
                origin = vec4(origin, 1.0) * rows;
                outer = walk;
                walk.trail = 0;
                node = entered.root;
            }
        } else if (leaf != BVH_NONE) {
            mat3 space = ray_space(direction);
            for (uint i = first_triangle(leaf), end = i + triangle_count(leaf); i < end; i++) {
                RayHit candidate = hit;
                candidate.instance = instance;
                if (!meets_triangle(bvh_triangles[i], origin, space, candidate)) continue;
                bool is_culled = ray.culls_back_faces && !candidate.is_front_face && (flags & RAY_INSTANCE_DOUBLE_SIDED) == 0;
                if (!is_culled && passes_alpha_test(ray, candidate, flags)) hit = candidate;
            }
            // With nothing left to visit, the walk ends.
            if (takes_any && hit.instance != NO_INSTANCE) walk.trail = outer.trail = 0;
        }
        if (node == BVH_NONE) {
            if (walk.trail == 0 && instance != NO_INSTANCE) {
                instance = NO_INSTANCE;
                walk = outer;
            }
            node = backtrack(walk);
        }
    }
    return hit;
}
