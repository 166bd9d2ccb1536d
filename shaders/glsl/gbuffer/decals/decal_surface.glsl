// Evaluates a decal's material at the surface that the G-buffer holds.
#define MATERIAL_MAPS
#define NO_PROCEDURAL
#include "decal_row.glsl"
#include "lib/gbuffer.glsl"
#include "lib/material.glsl"

layout(location = 0) flat in uint v_decal;

// It fades over this much of the cosine, and over this part of its depth at each end.
const float ANGLE_FADE = 0.2, DEPTH_FADE = 0.15;

// Its alpha is its coverage.
Surface decal_surface(out SurfacePoint point, out vec3 emission) {
    ivec2 pixel = ivec2(gl_FragCoord);
    float depth = depth_at(pixel);
    if (depth == 0.0) discard;
    ProjectedDecal decal = decals[v_decal];
    mat3x4 rows = mat3x4(decal.cube_from_world[0], decal.cube_from_world[1], decal.cube_from_world[2]);
    vec3 position = position_at(pixel), inside = vec4(position, 1.0) * rows;
    uint instance = instance_at(pixel);
    bool is_receiver = instance != NO_INSTANCE && (decal.instance == NO_INSTANCE || decal.instance == instance);
    if (!is_receiver || !(largest(abs(inside)) < 0.5) || (instances[instance].layers & decal.layers) == 0) discard;

    // Gradients follow the surface's plane. Those of the quad would jump at an edge, and pick a blurry level there.
    vec3 normal = geometric_normal_at(pixel), to_eye = toward_eye(position), right = rows[0].xyz;
    point = surface_point(instance, position, normal, vec2(0.5 + inside.x, 0.5 - inside.y));
    for (int axis = 0; axis < 2; axis++) {
        vec3 step = position_at((gl_FragCoord.xy + vec2(1 - axis, axis)) / view.size, depth) - position;
        step -= to_eye * dot(step, normal) / max(dot(to_eye, normal), 0.02);
        point.uv_gradients[axis] = ((vec4(step, 0.0) * rows).xy * vec2(1.0, -1.0)).xyxy;
    }
    point.tangent.xyz = normalize_or(right - normal * dot(right, normal), vec3(0.0));
    point.tangent.w = dot(cross(normal, right), rows[1].xyz) < 0.0 ? -1.0 : 1.0;
    point.color = decal.tint;
    point.material_slot = decal.material;
    point.features = materials[decal.material].features;
    point.maps = materials[decal.material].maps;

    Surface surface = evaluate_material(point, emission);
    float fade = saturate((dot(normal, decal.facing) - decal.min_cosine) / min(ANGLE_FADE, 1.0001 - decal.min_cosine)) * saturate((0.5 - abs(inside.z)) / DEPTH_FADE);
    surface.alpha = saturate(surface.alpha) * fade;
    return surface;
}
