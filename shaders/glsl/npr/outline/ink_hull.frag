#version 460
// Inverted-hull outlines, tinted by the base color.
#include "hull_fragment.glsl"

layout(location = 0) out vec4 ink;

void main() {
    SurfacePoint point = fragment_point();
    Surface surface = evaluate_material(point);
    ink = hull_ink(point, surface, surface.color);
}
