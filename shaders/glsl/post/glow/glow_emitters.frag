#version 460
#include "lib/material.glsl"
#include "glow.glsl"

layout(constant_id = 0) const bool IS_BLENDED = false;
layout(location = 0) out vec4 glow;

void main() {
    float alpha = material_color().a;
    float covered = IS_BLENDED ? alpha : is_cut_out(alpha) ? 0.0 : 1.0;
    glow = glow_of(material_emission() * (material.glow * covered), at_position);
}
