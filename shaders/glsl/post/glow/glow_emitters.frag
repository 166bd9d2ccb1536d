#version 460
// Glow source for an emissive surface.
#include "gbuffer/fragment_point.glsl"
#include "glow.glsl"

layout(constant_id = 0) const bool IS_BLENDED = false;
layout(location = 0) out vec4 glow_source;

void main() {
    SurfacePoint point = fragment_point();
    vec3 emission;
    float alpha = evaluate_material(point, emission).alpha;
    float coverage = IS_BLENDED ? alpha : is_cut_out(point, alpha) ? 0.0 : 1.0;
    glow_source = glow_of(emission * (MATERIAL_AT(point).glow * coverage), point.position);
}
