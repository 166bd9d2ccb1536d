#version 460
// Applies volumetric fog to the opaque surfaces and the background.
#include "fog.glsl"

layout(constant_id = 0) const bool COVERS_BACKGROUND = true;
layout(set = 2, binding = 0) uniform texture2D depth;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 radiance;

void main() {
    float surface = texelFetch(depth, ivec2(gl_FragCoord), 0).x;
    ViewRay ray = view_ray_through(position_at(uv, 1.0));
    float ray_length = surface > 0.0 ? dot(position_at(uv, surface) - ray.origin, ray.direction) : ray.end;
    FogSample fog_sample = fog_along(ray, ray_length, uv);
    radiance = COVERS_BACKGROUND || surface > 0.0 ? vec4(fog_sample.light, 1.0 - fog_sample.transmittance) : vec4(0.0);
}
