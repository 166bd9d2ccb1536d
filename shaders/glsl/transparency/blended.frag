#version 460
#include "volumetrics/fog.glsl"
#include "lib/material/layers.glsl"

layout(location = 0) out vec4 radiance;

void main() {
    Surface surface = material_surface();
    vec3 light = shade_stack(surface, material_stack(surface));
    FogSample fog_sample = fog_before(surface.position, gl_FragCoord.xy / view.size);
    radiance = vec4(through_fog(fog_sample, storable(light * view.exposure)), 1.0) * saturate(surface.alpha);
}
