#version 460
#include "common/gbuffer_write.glsl"
#include "material.glsl"

void main() {
    Surface surface = material_surface();
    if (is_cut_out(surface.alpha)) discard;
    write_surface(surface, (at_instance + 1) | (has_feature(FEATURE_MIRROR) ? ID_MIRROR : 0));
}
