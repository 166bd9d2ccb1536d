#version 460
// Inverted-hull outlines: the ink's color, alpha-tested.
#include "gbuffer/fragment_point.glsl"
#include "inks.glsl"

layout(location = 0) out vec4 ink;

void main() {
    SurfacePoint point = fragment_point();
    vec4 color = material_base_color(point);
    if (is_cut_out(point, color.a)) discard;
    ink = color_on(ink_of_material(draw_material), color.rgb);
}
