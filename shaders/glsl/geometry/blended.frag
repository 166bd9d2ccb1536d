#version 460
#include "air/fog.glsl"
#include "layers/stack.glsl"

layout(location = 0) out vec4 radiance;

void main() {
    Surface surface = material_surface();
    vec3 light = shade_stack(surface, material_stack(surface));
    Fogging fogging = fog_before(surface.position, gl_FragCoord.xy / view.size);
    radiance = vec4(through_fog(fogging, storable(light * view.exposure)), 1.0) * saturate(surface.alpha);
}
