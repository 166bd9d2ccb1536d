#version 460
// Picking: the nearest surface in a view of one pixel.
#include "covered.glsl"

// Its position relative to the eye, and its instance's index plus one.
layout(location = 0) out vec4 found;
layout(location = 1) out vec4 normal;

void main() {
    SurfacePoint point = fragment_point();
    if (!is_covered(point)) discard;
    found = vec4(point.position, point.instance + 1);
    normal = vec4(face_side(point) * normalize_or(point.normal, -view.forward), 0.0);
}
