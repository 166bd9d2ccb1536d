// What a ray can hit: each instance's triangles, and their vertices' attributes.
// Loops that read memory stay rolled in all tracing code, which is inlined often and would be slow to compile.
#extension GL_EXT_control_flow_attributes : require
#include "lib/detail/normal_matrix.glsl"
#include "lib/detail/octahedral.glsl"
#include "lib/material/point.glsl"
#pragma lavis_input(rays: RayScene = ray_instances, scene_features, scene_maps, ray_indices, rigid_positions, rigid_frames, rigid_attributes, posed_positions, posed_frames, posed_attributes)

// The first two are the masks of hardware instances too.
const uint RAY_INSTANCE_PRESENT = 1u << 0;
const uint RAY_INSTANCE_CASTS_SHADOWS = 1u << 1;
const uint RAY_INSTANCE_POSED = 1u << 2;
const uint RAY_INSTANCE_DOUBLE_SIDED = 1u << 3;
const uint RAY_INSTANCE_ALPHA_TESTED = 1u << 4;
const uint RAY_INSTANCE_BLENDED = 1u << 5;
const uint RAY_INSTANCE_FLAT = 1u << 6;
const uint RAY_INSTANCE_LAYERED = 1u << 7;

struct RayInstance {
    vec4 object_from_world[3];
    // In the software BVH.
    uint root;
    uint first_index;
    uint first_vertex;
    uint flags;
};

// The FEATURE_* and MAP_* bits of all materials together. A pipeline holds no code for any other.
layout(constant_id = 24) const uint SCENE_FEATURES = 0;
layout(constant_id = 25) const uint SCENE_MAPS = 0;
layout(set = 1, binding = 8) readonly buffer RayInstances { RayInstance ray_instances[]; };
layout(set = 1, binding = 9) readonly buffer RayIndices { uint ray_indices[]; };
// As `packed.rs` lays them out.
layout(set = 1, binding = 10) readonly buffer RigidPositions { float rigid_positions[]; };
layout(set = 1, binding = 11) readonly buffer RigidFrames { uint rigid_frames[]; };
layout(set = 1, binding = 12) readonly buffer RigidAttributes { uint rigid_attributes[]; };
layout(set = 1, binding = 13) readonly buffer PosedPositions { float posed_positions[]; };
layout(set = 1, binding = 14) readonly buffer PosedFrames { uint posed_frames[]; };
layout(set = 1, binding = 15) readonly buffer PosedAttributes { uint posed_attributes[]; };

// One triangle of one instance.
struct RayTriangle {
    uint instance;
    uvec3 vertices;
    bool is_posed;
};

RayTriangle ray_triangle(uint instance, uint triangle) {
    uint first = ray_instances[instance].first_index + 3 * triangle;
    uvec3 vertices = ray_instances[instance].first_vertex + uvec3(ray_indices[first], ray_indices[first + 1], ray_indices[first + 2]);
    return RayTriangle(instance, vertices, (ray_instances[instance].flags & RAY_INSTANCE_POSED) != 0);
}

// Posed vertices have streams of their own. A software driver skips a zero-trip loop, but would read in a masked branch.
#define READ_STREAM(type, value, triangle, posed, rigid, word) \
    value = type(0); \
    for (bool is_due = triangle.is_posed; is_due; is_due = false) value = type(posed[word], posed[word + 1], posed[word + 2]); \
    for (bool is_due = !triangle.is_posed; is_due; is_due = false) value = type(rigid[word], rigid[word + 1], rigid[word + 2]);

// Its corners, relative to the eye.
mat3 triangle_corners(RayTriangle triangle) {
    mat3 corners = mat3(0.0);
    vec4 rows[3] = instances[triangle.instance].rows;
    [[dont_unroll]] for (int i = 0; i < 3; i++) {
        vec3 position;
        READ_STREAM(vec3, position, triangle, posed_positions, rigid_positions, 3 * triangle.vertices[i])
        position = to_world(rows, position);
        // Shifting the columns along would leave the last one holding registers all round any loop that calls this.
        corners = mat3(i == 0 ? position : corners[0], i == 1 ? position : corners[1], i == 2 ? position : corners[2]);
    }
    return corners;
}

// By the corners' winding, or `fallback` if they have no area.
vec3 triangle_normal(mat3 corners, vec3 fallback) {
    vec3 across = cross(corners[1] - corners[0], corners[2] - corners[0]);
    return normalize_or(across / max(largest(abs(across)), 1e-37), fallback);
}

// It grows with the distance from the eye, with that from the world's origin, and with the triangle.
float position_error(mat3 corners, vec3 position) {
    float extent = largest(max(abs(corners[0]), max(abs(corners[1]), abs(corners[2]))));
    return 1e-5 * largest(abs(position)) + 2.5e-6 * largest(abs(position + view.eye)) + 5e-7 * extent;
}

// In `uv_animation.glsl`, which needs the pooled maps and so comes later.
void animate_uvs(inout SurfacePoint point);

// A point with the coordinates and color at those barycentric weights: all that its alpha needs.
SurfacePoint textured_point(RayTriangle triangle, vec3 weights) {
    SurfacePoint point = surface_point(triangle.instance, vec3(0.0), vec3(0.0), vec2(0.0));
    point.features &= SCENE_FEATURES;
    point.maps = materials[point.material_slot].maps & SCENE_MAPS;
    point.color = vec4(0.0);
    [[dont_unroll]] for (int i = 0; i < 3; i++) {
        uvec3 low, high;
        READ_STREAM(uvec3, low, triangle, posed_attributes, rigid_attributes, 6 * triangle.vertices[i])
        READ_STREAM(uvec3, high, triangle, posed_attributes, rigid_attributes, 6 * triangle.vertices[i] + 3)
        point.uvs += weights[i] * uintBitsToFloat(uvec4(low, high.x));
        point.color += weights[i] * vec4(unpackUnorm2x16(high.y), unpackUnorm2x16(high.z));
    }
    point.color *= instance_tint(triangle.instance);
    animate_uvs(point);
    return point;
}

// The whole point, as the vertex shader and the rasterizer would give it.
SurfacePoint interpolated_point(RayTriangle triangle, mat3 corners, vec3 weights, bool is_front_face) {
    SurfacePoint point = textured_point(triangle, weights);
    mat3 linear = linear_part(instances[triangle.instance].rows), for_normals = normal_matrix(linear);
    point.position = corners * weights;
    point.position_error = position_error(corners, point.position);
    point.is_front_face = is_front_face;
    [[dont_unroll]] for (int i = 0; i < 3; i++) {
        uvec3 frame;
        READ_STREAM(uvec3, frame, triangle, posed_frames, rigid_frames, 3 * triangle.vertices[i])
        point.normal += weights[i] * normalize_or(for_normals * from_octahedral(unpackSnorm2x16(frame.x)), vec3(0.0));
        vec3 tangent = vec3(uvec3(frame.z) >> uvec3(0, 10, 20) & 1023) / 511.5 - 1.0;
        point.tangent += weights[i] * vec4(normalize_or(linear * tangent, vec3(0.0)), (frame.z >> 31 != 0) == (determinant(linear) >= 0.0) ? 1.0 : -1.0);
    }
    if ((ray_instances[triangle.instance].flags & RAY_INSTANCE_FLAT) != 0) point.normal = triangle_normal(corners, point.normal) * sign(determinant(linear));
    return point;
}

#undef READ_STREAM
