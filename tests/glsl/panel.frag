#version 460
#include "lib/gbuffer_write.glsl"

void main() {
    Surface surface;
    surface.normal = surface.geometric_normal = vec3(0.0, 0.0, 1.0);
    surface.color = vec3(0.0, 1.0, 0.0);
    surface.roughness = surface.occlusion = 1.0;
    surface.metallic = 0.0;
    surface.shading = SHADING_PBR;
    write_gbuffer(surface, NO_INSTANCE);
}
