// The back end for any device: walks the software BVH with a stack, the nearer child first.
// Aila and Laine, "Understanding the Efficiency of Ray Traversal on GPUs", 2009.
#include "bvh_layout.glsl"
#pragma lavis_input(rays: RayScene = bvh_nodes, bvh_triangles)

// Node 0 only names the root of the instances' tree.
layout(set = 1, binding = 18) readonly buffer BvhNodes { BvhNode bvh_nodes[]; };
layout(set = 1, binding = 19) readonly buffer BvhTriangles { BvhTriangle bvh_triangles[]; };

// Marks the place in the stack at which the walk leaves an instance.
const uint BVH_LEAVE = 0xfffffffe;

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

RayHit find_hit(Ray ray, bool takes_any) {
    RayHit hit = RayHit(NO_INSTANCE, 0, vec2(0.0), ray.max_distance, true);
    uint stack[2 * BVH_MAX_DEPTH + 2], top = 1, node = bvh_nodes[0].children[0].reference, instance = NO_INSTANCE, flags = 0;
    stack[0] = BVH_NONE;
    vec3 world_origin = ray.origin + view.eye, world_inverse = safe_inverse(ray.direction);
    vec3 origin = world_origin, inverse_direction = world_inverse;
    mat3 space = mat3(1.0);
    while (node != BVH_NONE) {
        while (node < BVH_LEAF) {
            BvhChild children[2] = bvh_nodes[node].children;
            float first = box_entry(children[0], origin, inverse_direction, hit.distance);
            float second = box_entry(children[1], origin, inverse_direction, hit.distance);
            bool takes_second = first < 0.0 || (second >= 0.0 && second < first);
            node = takes_second ? children[1].reference : children[0].reference;
            if (min(first, second) >= 0.0) stack[top++] = takes_second ? children[0].reference : children[1].reference;
            if (max(first, second) < 0.0) node = stack[--top];
        }
        if (node == BVH_NONE) break;
        if (node == BVH_LEAVE) {
            instance = NO_INSTANCE;
            origin = world_origin;
            inverse_direction = world_inverse;
        } else if (instance == NO_INSTANCE) {
            RayInstance entered = ray_instances[node - BVH_LEAF];
            if ((entered.flags & instance_mask(ray)) != 0 && passes_layer_test(ray, node - BVH_LEAF)) {
                instance = node - BVH_LEAF;
                flags = entered.flags;
                mat3x4 rows = mat3x4(entered.object_from_world[0], entered.object_from_world[1], entered.object_from_world[2]);
                vec3 direction = vec4(ray.direction, 0.0) * rows;
                origin = vec4(world_origin, 1.0) * rows;
                inverse_direction = safe_inverse(direction);
                space = ray_space(direction);
                stack[top++] = BVH_LEAVE;
                node = entered.root;
                continue;
            }
        } else {
            for (uint i = first_triangle(node), end = i + triangle_count(node); i < end; i++) {
                RayHit candidate = hit;
                candidate.instance = instance;
                if (!meets_triangle(bvh_triangles[i], origin, space, candidate)) continue;
                bool is_culled = ray.culls_back_faces && !candidate.is_front_face && (flags & RAY_INSTANCE_DOUBLE_SIDED) == 0;
                if (!is_culled && passes_alpha_test(ray, candidate, flags)) hit = candidate;
            }
            if (takes_any && hit.instance != NO_INSTANCE) break;
        }
        node = stack[--top];
    }
    return hit;
}
