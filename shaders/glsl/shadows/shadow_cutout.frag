#version 460
// Shadow map pass for alpha-tested casters.
#include "gbuffer/fragment_point.glsl"

void main() {
    SurfacePoint point = fragment_point();
    if (is_cut_out(point, evaluate_material(point).alpha)) discard;
}
