#version 460
#include "lighting/shade.glsl"
#include "material.glsl"

layout(location = 0) out vec4 radiance;

void main() {
    Surface surface = material_surface();
    vec3 light = shade(surface, gl_FragCoord.xy) + material_emission();
    radiance = vec4(storable(light * view.exposure), 1.0) * saturate(surface.alpha);
}
