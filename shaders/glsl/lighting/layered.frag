#version 460
// Forward shading of the opaque surfaces whose layers, or whose cel shading, do not fit in the G-buffer.
#include "gbuffer/fragment_point.glsl"
#include "npr/toon/character.glsl"
#include "gbuffer/decals/decal_buffer.glsl"

layout(constant_id = 0) const bool HAS_DECALS = false;
layout(location = 0) out vec4 radiance;

void main() {
    SurfacePoint point = fragment_point();
    vec3 emission;
    Surface surface = evaluate_material(point, emission);
    if (HAS_DECALS) apply_decals(surface, ivec2(gl_FragCoord));
    vec3 light = shade_forward(point, surface, evaluate_layers(point, surface, toward_eye(surface.position)), emission, gl_FragCoord.xy);
    radiance = vec4(storable(light * view.exposure), 1.0);
    if (is_cut_out(point, surface.alpha)) discard;
}
