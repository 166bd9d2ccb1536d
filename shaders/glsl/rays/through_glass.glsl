// Real-time rays go straight through glass, which tints them. They do not bend, so there are no caustics.
#include "lib/trace.glsl"
#include "lib/material/glass.glsl"

// A ray that meets more faces of glass than this ends.
const uint MAX_GLASS_FACES = 6;

bool is_glass(uint instance) { return (SCENE_FEATURES & materials[instance_material(instance)].features & FEATURE_GLASS) != 0; }

// The nearest hit that is not glass, with `ray` moved past what was, and `tint` multiplied by what that lets through.
// Glass that transmits less than a half counts as opaque. `takes_any` applies only in a scene without glass.
RayHit trace_through_glass(inout Ray ray, inout vec3 tint, bool takes_any) {
    if ((SCENE_FEATURES & FEATURE_GLASS) == 0) return find_valid_hit(ray, takes_any);
    for (uint face = 0;; face++) {
        RayHit hit = trace(ray);
        if (hit.instance == NO_INSTANCE || !is_glass(hit.instance) || face == MAX_GLASS_FACES) return hit;
        RayTriangle triangle = ray_triangle(hit.instance, hit.triangle);
        SurfacePoint point = textured_point(triangle, corner_weights(hit));
        Layers layers = MATERIAL_AT(point).layers;
        float metallic = MATERIAL_AT(point).metallic * READ_MAP(point, MAP_METALLIC_ROUGHNESS).b;
        float transmission = layers.transmission * READ_MAP(point, MAP_TRANSMISSION).r * (1.0 - metallic);
        if (transmission < 0.5) return hit;

        mat3 corners = triangle_corners(triangle);
        vec3 normal = triangle_normal(corners, ray.direction), position = corners * corner_weights(hit);
        float cosine = dot(normal, ray.direction);
        if (HAS_FEATURE(point, FEATURE_VOLUME) && !hit.is_front_face) {
            tint *= exp(-layers.absorption * hit.distance);
        } else {
            float reflected = glass_reflectance(layers, abs(cosine));
            tint *= material_base_color(point).rgb * transmission * (1.0 - reflected);
        }
        ray.origin = position + normal * sign(cosine) * position_error(corners, position);
        ray.max_distance = max(ray.max_distance - hit.distance, 0.0);
    }
}
