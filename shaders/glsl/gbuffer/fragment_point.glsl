// Hands the fragment being drawn to `material.glsl`. Only this file reads the varyings.
#define MATERIAL_MAPS
#define POINTS_ARE_FRAGMENTS
#include "specialization.glsl"
#include "lib/material.glsl"
#include "lib/detail/light_layers.glsl"
#define VARYING in
#include "varyings.glsl"

#ifndef BINDLESS
layout(push_constant) uniform Draw { uint draw_material; };
#endif

// Derivatives are taken before anything from the material is mixed in: on older lavapipe, the helper invocations
// beside a triangle's edge read zeros from a storage buffer.
SurfacePoint fragment_point() {
    SurfacePoint point;
    point.position = v_position;
    point.normal = v_normal;
    point.tangent = v_tangent;
    point.uvs = v_uvs;
    point.color = v_color;
    point.is_front_face = gl_FrontFacing;
    point.instance = v_instance;
#ifdef BINDLESS
    point.material_slot = instance_material(v_instance);
#else
    point.material_slot = draw_material;
#endif
    point.features = DRAW_FEATURES;
    point.maps = DRAW_MAPS;
    if ((DRAW_FEATURES & FEATURE_GENERAL) != 0) {
        point.features &= v_features | EXACT_FEATURES;
        point.maps &= v_maps;
    }
    lit_layers = instances[v_instance].layers;
    vec3 normal = normalize_or(v_normal, vec3(0.0));
    point.position_gradients = mat2x3(dFdx(v_position), dFdy(v_position));
    if ((DRAW_FEATURES & FEATURE_FLAT) != 0) {
        vec3 across = normalize_or(cross(normalize_or(point.position_gradients[0], normal), normalize_or(point.position_gradients[1], normal)), normal);
        point.normal = faceforward(across, -toward_eye(v_position), across) * face_side(point);
        normal = vec3(0.0);
    }
    point.normal_gradients = mat2x3(dFdx(normal), dFdy(normal));
    point.uv_gradients = mat2x4(dFdx(v_uvs), dFdy(v_uvs));
    animate_uvs(point);
    return point;
}
