#version 460
// Forward shading of alpha-blended surfaces.
#include "gbuffer/fragment_point.glsl"
#include "volumetrics/fog.glsl"
#include "lib/material/shade_layers.glsl"

layout(location = 0) out vec4 radiance;

void main() {
    SurfacePoint point = fragment_point();
    vec3 emission;
    Surface surface = evaluate_material(point, emission);
    vec3 light = shade_layers(surface, evaluate_layers(point, surface, toward_eye(surface.position)), emission, gl_FragCoord.xy);
    FogSample fog_sample = fog_before(surface.position, gl_FragCoord.xy / view.size);
    radiance = vec4(through_fog(fog_sample, storable(light * view.exposure)), 1.0) * saturate(surface.alpha);
}
