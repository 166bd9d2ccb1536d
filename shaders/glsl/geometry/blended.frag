#version 460
#include "layers/stack.glsl"

layout(location = 0) out vec4 radiance;

void main() {
    Surface surface = material_surface();
    vec3 light = shade_stack(surface, material_stack(surface));
    radiance = vec4(storable(light * view.exposure), 1.0) * saturate(surface.alpha);
}
