#version 460
// Debug view of the sun's cascades, with their shadows.
#include "lib/shadows.glsl"
#include "swatches.glsl"

void main() {
    Surface surface = surface_at(ivec2(gl_FragCoord));
    vec4 weights = (SHADOW_FLAGS & SHADOWS_OF_SUN) != 0 ? cascade_weights(mat3(sun.light_from_world) * surface.position) : vec4(0.0);
    vec3 color = mat4x3(swatch(0), swatch(1), swatch(2), swatch(3)) * weights + swatch(4) * (1.0 - dot(weights, vec4(1.0)));
    shown = with_relief(color * mix(0.4, 1.0, sun_shadow(surface.position, surface.geometric_normal)));
}
