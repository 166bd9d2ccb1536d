#version 460
// Forward shading of alpha-blended surfaces, and of all that is see-through behind the last exact layer.
#include "gbuffer/fragment_point.glsl"
#include "volumetrics/fog.glsl"
#include "lib/material/shade_layers.glsl"
#include "see_through.glsl"

// Then it writes sums that do not depend on the order, which `resolve_tail.frag` turns into a color.
layout(constant_id = 0) const bool IS_TAIL = false;
layout(set = 2, binding = 1) uniform texture2D opaque;
layout(location = 0) out vec4 radiance;
layout(location = 1) out vec4 optical_depth;

void main() {
    SurfacePoint point = fragment_point();
    vec3 emission;
    Surface surface = evaluate_material(point, emission);
    LayeredBsdf bsdf = evaluate_layers(point, surface, toward_eye(surface.position));
    vec3 light = storable(shade_layers(surface, bsdf, emission, gl_FragCoord.xy) * view.exposure);
    FogSample fog_sample = fog_before(surface.position, gl_FragCoord.xy / view.size);
    float coverage = see_through_coverage(point, surface), opacity = 1.0 - saturate(luminance(bsdf.transmitted));
    radiance = vec4(light * fog_sample.transmittance + fog_sample.light * opacity, opacity) * coverage;
    if (!IS_TAIL) return;

    // Optical depths add up. Each color is weighted by its own.
    float alpha = clamp(radiance.a, 1e-4, 0.998);
    radiance = vec4(radiance.rgb / alpha, 1.0) * -log(1.0 - alpha);
    optical_depth = vec4(-log(clamp(mix(vec3(1.0), bsdf.transmitted, coverage), 0.002, 1.0)), 0.0);
    if (coverage == 0.0 || gl_FragCoord.z < texelFetch(opaque, ivec2(gl_FragCoord), 0).x) discard;
}
