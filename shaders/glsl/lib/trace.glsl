// Ray tracing. The build compiles a shader that includes this once for each back end, and the device chooses.
// Include it before `material.glsl`, which then reads any material's maps at a hit.
#pragma lavis_traces_rays
#include "lib/detail/hash.glsl"
#include "rays/ray_scene.glsl"
#include "rays/texel_pool.glsl"
#define POOLED_MAPS
#include "material.glsl"

struct Ray {
    // Relative to the eye.
    vec3 origin;
    vec3 direction;
    // In lengths of `direction`.
    float max_distance;
    // Whether it passes through the backs of single-sided surfaces, as the camera does.
    bool culls_back_faces;
    // Whether it passes through instances that cast no shadow.
    bool is_shadow;
    // With 0, a blended surface stops it where alpha is a half or more. With a random number, alpha is the chance.
    uint seed;
    // It meets only instances in these layers. A view ray also passes through those that only cast shadows.
    uint layers;
    bool is_view_ray;
};

struct RayHit {
    // NO_INSTANCE for a miss.
    uint instance;
    uint triangle;
    // The weights of the triangle's second and third corners.
    vec2 barycentrics;
    float distance;
    bool is_front_face;
};

const float NO_END = 1e30;

Ray make_ray(vec3 origin, vec3 direction, float max_distance) { return Ray(origin, direction, max_distance, false, false, 0, view.shadow_layers, false); }

// Where to start a ray from a point on a surface, so that rounding does not make it hit that surface again.
// `normal` is on the side that it leaves by.
vec3 offset_origin(SurfacePoint point, vec3 normal) { return point.position + normal * point.position_error; }

uint instance_mask(Ray ray) { return ray.is_shadow ? RAY_INSTANCE_CASTS_SHADOWS : RAY_INSTANCE_PRESENT; }

vec3 corner_weights(RayHit hit) { return vec3(1.0 - hit.barycentrics.x - hit.barycentrics.y, hit.barycentrics); }

// Whether any material has alpha. If none does, a pipeline holds no code for it.
layout(constant_id = 26) const bool SCENE_HAS_ALPHA = false;
// Whether any instance is in other layers than the first, or only casts shadows.
layout(constant_id = 27) const bool SCENE_HAS_LAYERS = false;
#pragma lavis_input(rays: RayScene = scene_has_alpha, scene_has_layers)

bool passes_layer_test(Ray ray, uint instance) {
    return !SCENE_HAS_LAYERS || ((instances[instance].layers & ray.layers) != 0 && !(ray.is_view_ray && (instances[instance].flags & INSTANCE_SEEN) == 0));
}

bool passes_alpha_test(Ray ray, RayHit hit, uint flags) {
    if (!SCENE_HAS_ALPHA || (flags & (RAY_INSTANCE_ALPHA_TESTED | RAY_INSTANCE_BLENDED)) == 0) return true;
    SurfacePoint point = textured_point(ray_triangle(hit.instance, hit.triangle), corner_weights(hit));
    float alpha = MATERIAL_AT(point).base_color.a * point.color.a * read_pooled_map(point, MAP_BASE_COLOR).a;
    if ((flags & RAY_INSTANCE_ALPHA_TESTED) != 0) return alpha >= MATERIAL_AT(point).alpha_cutoff;
    // A back end may offer a triangle twice, so the chance depends on the triangle and not on the order.
    return ray.seed == 0 ? alpha >= 0.5 : alpha > unit_float(pcg_hash(ray.seed + pcg_hash(hit.triangle + pcg_hash(hit.instance))));
}

#ifdef LAVIS_RAY_QUERY
#include "rays/ray_query.glsl"
#else
#include "rays/bvh_traversal.glsl"
#endif

// A ray that is not finite, or has no length, misses. Vulkan forbids querying one, and it would walk a whole BVH.
RayHit find_valid_hit(Ray ray, bool takes_any) {
    float size = dot(abs(ray.origin) + abs(ray.direction), vec3(1.0));
    bool is_valid = !isnan(size) && !isinf(size) && !isnan(ray.max_distance) && ray.max_distance > 0.0 && ray.direction != vec3(0.0);
    if (!is_valid || (!SCENE_HAS_LAYERS && (ray.layers & 1) == 0)) return RayHit(NO_INSTANCE, 0, vec2(0.0), ray.max_distance, true);
    return find_hit(ray, takes_any);
}

// The nearest surface along a ray.
RayHit trace(Ray ray) { return find_valid_hit(ray, false); }

// Whether there is any, which is quicker to find.
bool is_occluded(Ray ray) { return find_valid_hit(ray, true).instance != NO_INSTANCE; }

// What `evaluate_material` takes. `face_normal` is the triangle's own, on the side from which it was hit.
SurfacePoint hit_point(Ray ray, RayHit hit, out vec3 face_normal) {
    RayTriangle triangle = ray_triangle(hit.instance, hit.triangle);
    mat3 corners = triangle_corners(triangle);
    face_normal = triangle_normal(corners, -ray.direction);
    face_normal = faceforward(face_normal, ray.direction, face_normal);
    return interpolated_point(triangle, corners, corner_weights(hit), hit.is_front_face);
}
