#version 460
// Lights the G-buffer.
#include "lib/gbuffer.glsl"
#include "lib/scene.glsl"
#include "lib/shade.glsl"

layout(location = 0) out vec4 radiance;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord);
    Surface surface = surface_at(pixel);
    uint instance = (id_at(pixel) & ID_INSTANCE) - 1;
    if (toon_has(TOON_OWN_CELS) && instance < instances.length()) surface.material_slot = instances[instance].material;
    radiance = vec4(storable(shade(surface, gl_FragCoord.xy) * view.exposure), 1.0);
}
