#version 460
// Writes the G-buffer anew, with the decal buffer over it.
#include "decal_buffer.glsl"
#include "lib/gbuffer_write.glsl"

void main() {
    ivec2 pixel = ivec2(gl_FragCoord);
    Surface surface = surface_at(pixel);
    gbuffer_output = words_at(pixel);
    if (apply_decals(surface, pixel)) rewrite_gbuffer(surface, pixel);
}
