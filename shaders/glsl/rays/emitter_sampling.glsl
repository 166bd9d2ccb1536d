// Chooses points on emissive triangles, for next-event estimation.
#include "cdf.glsl"
#include "lib/trace.glsl"

// By instance. `cumulative` rises to 1 over the emissive ones, by their power.
struct AreaLight {
    float cumulative;
    // Its mesh's triangles in `triangle_cdf`, which rises to 1 by their area.
    uint first_triangle, triangle_count;
};

layout(constant_id = 0) const bool HAS_EMITTERS = false;
layout(set = 2, binding = 2) readonly buffer Emitters { AreaLight emitters[]; };
layout(set = 2, binding = 3) readonly buffer TriangleCdf { float triangle_cdf[]; };

#define EMITTER_SUM(index) emitters[index].cumulative
#define TRIANGLE_SUM(index) triangle_cdf[index]

struct EmitterSample {
    RayTriangle triangle;
    mat3 corners;
    vec3 weights;
    bool is_front_face;
    // Where a shadow ray must stop: just off the emitter.
    vec3 end;
    // For each steradian; 0 if there is no sample.
    float density;
};

// The power heuristic.
float mis_weight(float own, float other) { return 1.0 / (1.0 + square(other / own)); }

// What a surface gives off toward the side that it is seen from. An unlit one gives off its color.
vec3 emitted(SurfacePoint point, Surface surface, vec3 emission) {
    bool is_seen = point.is_front_face || (ray_instances[point.instance].flags & RAY_INSTANCE_DOUBLE_SIDED) != 0;
    return !is_seen ? vec3(0.0) : surface.shading == SHADING_UNLIT ? surface.color : emission;
}

// The chance that a ray stops at a surface with that alpha.
float coverage_of(SurfacePoint point, float alpha) {
    bool is_blended = (ray_instances[point.instance].flags & RAY_INSTANCE_BLENDED) != 0;
    return is_blended ? saturate(alpha) : is_cut_out(point, alpha) ? 0.0 : 1.0;
}

// The density with which `sample_emitter` picks the end of `offset`, on that triangle.
float emitter_density(uint instance, uint triangle, mat3 corners, vec3 offset) {
    AreaLight emitter = emitters[instance];
    if (!HAS_EMITTERS || emitter.triangle_count == 0) return 0.0;
    float chance = CDF_STEP(EMITTER_SUM, 0, instance) * CDF_STEP(TRIANGLE_SUM, emitter.first_triangle, emitter.first_triangle + triangle);
    // The triangle's solid angle, were all of it as far away as this point.
    vec3 scaled = offset / dot(offset, offset);
    float solid_angle = 0.5 * abs(dot(cross(corners[1] - corners[0], corners[2] - corners[0]) * length(scaled), scaled));
    return solid_angle > 0.0 ? chance / solid_angle : 0.0;
}

// `picks` choose the instance and the triangle, and `random` the point on it.
EmitterSample sample_emitter(vec3 position, vec2 picks, vec2 random) {
    EmitterSample chosen = EmitterSample(RayTriangle(0, uvec3(0), false), mat3(0.0), vec3(0.0), true, vec3(0.0), 0.0);
    uint instance, found;
    CDF_SEARCH(instance, EMITTER_SUM, 0, emitters.length(), picks.x)
    if ((ray_instances[instance].flags & RAY_INSTANCE_PRESENT) == 0) return chosen;
    AreaLight emitter = emitters[instance];
    CDF_SEARCH(found, TRIANGLE_SUM, emitter.first_triangle, emitter.triangle_count, picks.y)
    chosen.triangle = ray_triangle(instance, found - emitter.first_triangle);
    chosen.corners = triangle_corners(chosen.triangle);
    chosen.weights = vec3(1.0 - sqrt(random.x), sqrt(random.x) * vec2(1.0 - random.y, random.y));
    vec3 point = chosen.corners * chosen.weights, offset = point - position, normal = triangle_normal(chosen.corners, offset);
    chosen.density = emitter_density(instance, found - emitter.first_triangle, chosen.corners, offset);
    chosen.is_front_face = (dot(normal, offset) < 0.0) == (determinant(linear_part(instances[instance].rows)) > 0.0);
    chosen.end = point + faceforward(normal, offset, normal) * position_error(chosen.corners, point);
    return chosen;
}

#undef EMITTER_SUM
#undef TRIANGLE_SUM
