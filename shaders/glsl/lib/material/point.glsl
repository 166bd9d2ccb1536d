// What a material is evaluated at: a point of a mesh, however it was found.
#include "lib/scene.glsl"
#include "table.glsl"

struct SurfacePoint {
    // The mesh's attributes there, in world axes and relative to the eye. `uvs` holds both sets.
    vec3 position, normal;
    vec4 tangent, uvs, color;
    bool is_front_face;
    uint instance, material_slot;
    // The material's FEATURE_* and MAP_* bits. A draw gives constants, so that its pipeline drops the unused code.
    uint features, maps;
    // The change from this sample to the next, along two axes. They choose mip levels; 0 is the sharpest.
    mat2x3 position_gradients, normal_gradients;
    mat2x4 uv_gradients;
    // At a ray's hit, how far rounding may have put `position` off its triangle.
    float position_error;
};

#define MATERIAL_AT(point) materials[point.material_slot]
#define HAS_FEATURE(owner, feature) ((owner.features & (feature)) != 0)
#define HAS_MAP(point, map) ((point.maps & 1u << (map)) != 0)

// A point on a front face of an instance, with its tint and no tangent. Set any other members afterwards.
SurfacePoint surface_point(uint instance, vec3 position, vec3 normal, vec2 uv) {
    uint slot = instance_material(instance);
#ifdef MATERIAL_MAPS
    uint maps = materials[slot].maps;
#else
    uint maps = 0;
#endif
    return SurfacePoint(
        position, normal, vec4(0.0), uv.xyxy, instance_tint(instance), true, instance, slot, materials[slot].features, maps,
        mat2x3(0.0), mat2x3(0.0), mat2x4(0.0), 0.0);
}
