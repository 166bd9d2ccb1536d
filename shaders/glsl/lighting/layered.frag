#version 460
// Lights anew the solid surfaces whose layers do not fit in the G-buffer.
#include "lib/material/layers.glsl"

layout(location = 0) out vec4 radiance;

void main() {
    Surface surface = material_surface();
    radiance = vec4(storable(shade_stack(surface, material_stack(surface)) * view.exposure), 1.0);
    if (is_cut_out(surface.alpha)) discard;
}
