#version 460
#include "lib/material.glsl"
#include "inks.glsl"

layout(location = 0) out vec4 ink;

void main() {
    vec4 color = material_color();
    if (is_cut_out(color.a)) discard;
    ink = color_on(ink_of_material(draw_material), color.rgb);
}
