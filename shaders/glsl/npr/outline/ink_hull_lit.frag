#version 460
// Inverted-hull outlines, tinted by the shaded surface as MToon's are.
#include "hull_fragment.glsl"
#include "npr/toon/character.glsl"

// From this view's pixels to those of the lamps' clusters.
layout(constant_id = 1) const float LIGHT_SCALE = 1.0;
layout(location = 0) out vec4 ink;

void main() {
    SurfacePoint point = fragment_point();
    vec3 emission;
    Surface surface = evaluate_material(point, emission);
    vec3 light = shade_forward(point, surface, evaluate_layers(point, surface, toward_eye(surface.position)), emission, gl_FragCoord.xy * LIGHT_SCALE);
    ink = hull_ink(point, surface, storable(light * view.exposure));
}
