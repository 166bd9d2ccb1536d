#version 460
// Depth peeling: keeps the nearest see-through surface that lies behind the last layer and before the opaque ones.
// Everitt, "Interactive Order-Independent Transparency", 2001.
#include "gbuffer/fragment_point.glsl"
#include "lib/samplers.glsl"
#include "see_through.glsl"

// Which of the two bound the layer.
layout(constant_id = 0) const bool HAS_OPAQUE = true;
layout(constant_id = 1) const bool HAS_NEARER = true;
layout(set = 2, binding = 0) uniform texture2D opaque;
layout(set = 2, binding = 1) uniform texture2D nearer;

void main() {
    SurfacePoint point = fragment_point();
    float coverage = see_through_coverage(point, evaluate_material(point));
    bool is_hidden = HAS_OPAQUE && gl_FragCoord.z < texelFetch(opaque, ivec2(gl_FragCoord), 0).x;
    bool is_peeled = HAS_NEARER && gl_FragCoord.z >= texelFetch(nearer, ivec2(gl_FragCoord), 0).x;
    if (coverage == 0.0 || is_hidden || is_peeled) discard;
}
