#version 460
// Paints a red stripe, from y = 0 to 1, on whatever is there.
#include "lib/gbuffer_write.glsl"

void main() {
    ivec2 pixel = ivec2(gl_FragCoord);
    Surface surface = surface_at(pixel);
    if (depth_at(pixel) == 0.0 || floor(surface.position.y + view.eye.y) != 0.0) discard;
    surface.color = vec3(1.0, 0.0, 0.0);
    rewrite_gbuffer(surface, pixel);
    gl_FragDepth = depth_at(pixel);
}
