#version 460
// Multiplies a tint map by what a blended surface or glass lets through, if it lies before the nearest opaque caster.
#include "gbuffer/fragment_point.glsl"
#include "lib/material/glass.glsl"
#include "lib/samplers.glsl"
#include "transparency/see_through.glsl"

// Then it writes its depth in 16 bits and its tint in 15, and the depth test keeps the nearest.
layout(constant_id = 0) const bool IS_NEAREST = false;
// It has twice as many texels each way.
layout(set = 2, binding = 0) uniform texture2D opaque;
layout(location = 0) out vec4 tint;

// Two steps of a 16-bit map.
const float DEPTH_ROUNDING = 2.0 / 65535.0;

vec3 glass_tint(SurfacePoint point, Surface surface) {
    Layers layers = MATERIAL_AT(point).layers;
    float cosine = abs(dot(surface.geometric_normal, toward_eye(surface.position)));
    float reflected = glass_reflectance(layers, cosine);
    vec3 passing = surface.color * layers.transmission * READ_MAP(point, MAP_TRANSMISSION).r * (1.0 - surface.metallic) * (1.0 - reflected);
    float thickness = material_thickness(point, surface);
    // Both faces of a volume are drawn, and each takes half.
    return HAS_FEATURE(point, FEATURE_VOLUME) ? sqrt(passing * exp(-layers.absorption * thickness)) : passing;
}

void main() {
    SurfacePoint point = fragment_point();
    Surface surface = evaluate_material(point);
    vec4 clip = view.clip_from_world * vec4(point.position, 1.0);
    vec4 four = textureGather(sampler2D(opaque, nearest_clamp), 2.0 * gl_FragCoord.xy / textureSize(opaque, 0));
    // A decal lies in the surface under it, and must not shade that.
    float depth = clip.z / clip.w, bias = 1.5 * fwidth(depth) + DEPTH_ROUNDING * mix(depth, 1.0, view.is_orthographic != 0);
    float coverage = depth - bias > min(min(four.x, four.y), min(four.z, four.w)) ? see_through_coverage(point, surface) : 0.0;
    vec3 through_glass = glass_tint(point, surface);
    tint = vec4(mix(vec3(1.0), HAS_FEATURE(point, FEATURE_GLASS) ? through_glass : vec3(0.0), coverage), 1.0);
    if (!IS_NEAREST) return;
    uvec3 steps = uvec3(saturate(tint.rgb) * 31.0 + 0.5);
    if (all(greaterThanEqual(steps, uvec3(30)))) discard;
    tint = unpackUnorm4x8(uint(saturate(depth) * 65535.0) << 16 | steps.b << 10 | steps.g << 5 | steps.r);
}
