#version 460
// One ray to find what a pixel sees, and one toward the sun.
#extension GL_EXT_ray_query : require
#include "common.glsl"

layout(set = 0, binding = 0) uniform accelerationStructureEXT scene;
layout(location = 0) in vec2 place;
layout(location = 0) out vec4 out_color;

const vec3 EYE = vec3(0.0, 5.5, 7.5), TO_SUN = normalize(vec3(-0.6, 0.7, 0.3));

void main() {
    vec3 forward = normalize(vec3(0.0, 0.5, 0.0) - EYE), right = vec3(1.0, 0.0, 0.0);
    vec3 direction = normalize(2.8 * forward + place.x * right + place.y * cross(forward, right));
    rayQueryEXT query;
    rayQueryInitializeEXT(query, scene, gl_RayFlagsOpaqueEXT, 0xff, EYE, 0.0, direction, 100.0);
    // It would stop at each triangle that is not opaque, for the shader to test.
    while (rayQueryProceedEXT(query)) {}
    out_color = vec4(0.0);
    if (rayQueryGetIntersectionTypeEXT(query, true) == gl_RayQueryCommittedIntersectionNoneEXT) return;

    // A query gives no normal. On a cube, it is the axis along which the point lies farthest out.
    vec3 point = EYE + direction * rayQueryGetIntersectionTEXT(query, true);
    mat4x3 to_cube = rayQueryGetIntersectionWorldToObjectEXT(query, true);
    vec3 own = to_cube * vec4(point, 1.0), size = abs(own);
    vec3 normal = normalize(sign(own) * step(max(size.x, max(size.y, size.z)), size) * mat3(to_cube));
    uint instance = rayQueryGetIntersectionInstanceIdEXT(query, true);

    rayQueryInitializeEXT(query, scene, gl_RayFlagsOpaqueEXT | gl_RayFlagsTerminateOnFirstHitEXT, 0xff, point + 1e-3 * normal, 0.0, TO_SUN, 100.0);
    while (rayQueryProceedEXT(query)) {}
    bool is_lit = rayQueryGetIntersectionTypeEXT(query, true) == gl_RayQueryCommittedIntersectionNoneEXT;
    vec3 color = instance == 0 ? vec3(0.7, 0.66, 0.58) : palette(instance);
    out_color = vec4(color * (0.2 + 0.05 * normal.y + (is_lit ? max(dot(normal, TO_SUN), 0.0) : 0.0)), 1.0);
}
