// Fog on a layer of outlines, for the passes that come after the fog's own.
#include "volumetrics/fog.glsl"

layout(set = 2, binding = 0) uniform texture2D layer;
layout(set = 2, binding = 1) uniform texture2D depth;

vec4 layer_at(vec2 uv) { return textureLod(sampler2D(layer, linear_clamp), uv, 0.0); }

float depth_under(vec2 uv) { return textureLod(sampler2D(depth, nearest_clamp), uv, 0.0).x; }

// Premultiplied radiance, seen through the fog before that depth.
vec4 fogged(vec4 radiance, vec2 uv, float surface) {
    if (FOG_KIND == FOG_NONE) return radiance;
    ViewRay ray = view_ray_through(position_at(uv, 1.0));
    FogSample fog_sample = fog_along(ray, surface > 0.0 ? dot(position_at(uv, surface) - ray.origin, ray.direction) : ray.end, uv);
    return vec4(radiance.rgb * fog_sample.transmittance + fog_sample.light * radiance.a, radiance.a);
}
