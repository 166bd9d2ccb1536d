#version 460
#include "lib/material.glsl"

void main() {
    if (is_cut_out(material_color().a)) discard;
}
