// Writes a material's surface into the G-buffer.
#include "packing.glsl"
#include "lib/material.glsl"

layout(location = 0) out uvec4 words;

void main() {
    Surface surface = material_surface();
    if (is_cut_out(surface.alpha)) discard;
    words = pack_surface(surface, (at_instance + 1) | (has_feature(FEATURE_MIRROR) ? ID_MIRROR : 0));
}
