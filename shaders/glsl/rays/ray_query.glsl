// The back end for a device with VK_KHR_ray_query.
#extension GL_EXT_ray_query : require
#pragma lavis_input(rays: RayScene = tlas)

layout(set = 1, binding = 20) uniform accelerationStructureEXT tlas;

#define QUERIED_HIT(query, is_committed) RayHit( \
    rayQueryGetIntersectionInstanceCustomIndexEXT(query, is_committed), rayQueryGetIntersectionPrimitiveIndexEXT(query, is_committed), \
    rayQueryGetIntersectionBarycentricsEXT(query, is_committed), rayQueryGetIntersectionTEXT(query, is_committed), \
    rayQueryGetIntersectionFrontFaceEXT(query, is_committed))

RayHit find_hit(Ray ray, bool takes_any) {
    uint flags = (takes_any ? gl_RayFlagsTerminateOnFirstHitEXT : 0) | (ray.culls_back_faces ? gl_RayFlagsCullBackFacingTrianglesEXT : 0);
    if (SCENE_HAS_LAYERS) flags |= (~ray.layers & 1) * gl_RayFlagsNoOpaqueEXT;
    rayQueryEXT query;
    rayQueryInitializeEXT(query, tlas, flags, instance_mask(ray), ray.origin + view.eye, 0.0, ray.direction, ray.max_distance);
    // Only instances with alpha, or outside the first layer, are not opaque, so only their triangles come up here.
    while (rayQueryProceedEXT(query)) {
        RayHit candidate = QUERIED_HIT(query, false);
        if (passes_layer_test(ray, candidate.instance) && passes_alpha_test(ray, candidate, ray_instances[candidate.instance].flags)) rayQueryConfirmIntersectionEXT(query);
    }
    if (rayQueryGetIntersectionTypeEXT(query, true) == gl_RayQueryCommittedIntersectionNoneEXT) {
        return RayHit(NO_INSTANCE, 0, vec2(0.0), ray.max_distance, true);
    }
    return QUERIED_HIT(query, true);
}

#undef QUERIED_HIT
