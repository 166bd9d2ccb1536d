// Which surfaces get reflection rays. The others' glossy light is estimated from their matte light.
#include "lib/math.glsl"
#include "lib/surface.glsl"

// From 1 to 0 as a surface nears the roughest that is traced: `roughest.x` for dielectrics, and `y` for metals.
float traced_fraction(Surface surface, vec2 roughest) {
    const float FADE = 0.1;
    return surface.shading == SHADING_PBR ? saturate((mix(roughest.x, roughest.y, surface.metallic > 0.5) - surface.roughness) / FADE) : 0.0;
}
