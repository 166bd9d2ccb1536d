#version 460
// The deferred lighting pass.
#include "lib/gbuffer.glsl"
#include "lib/scene.glsl"
#include "lib/shade.glsl"

layout(location = 0) out vec4 radiance;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord);
    Surface surface = surface_at(pixel);
    uint instance = instance_at(pixel);
    if (toon_has(TOON_OWN_CELS) && instance < instances.length()) surface.material_slot = instance_material(instance);
    if (HAS_LIGHT_LAYERS && instance < instances.length()) lit_layers = instances[instance].layers;
    radiance = vec4(storable(shade(surface, gl_FragCoord.xy) * view.exposure), 1.0);
}
