// Separable distance transform for wide outlines: finds the disc with the lowest distance² - radius².
// Felzenszwalb and Huttenlocher, "Distance Transforms of Sampled Functions", 2012.
#include "lib/samplers.glsl"

// The radius of a disc, and after the first pass how far along the row it lies.
layout(set = 2, binding = 0) uniform texture2D discs;
layout(push_constant) uniform Push { int farthest; };

// Its radius, or 0 for none; its offset across the axis; its offset along it.
vec3 deepest_disc(ivec2 pixel, ivec2 axis) {
    ivec2 last = textureSize(discs, 0) - 1;
    vec3 best = vec3(0.0);
    float min_power = 0.0;
    for (int offset = -farthest; offset <= farthest; offset++) {
        ivec2 other = clamp(pixel + axis * offset, ivec2(0), last), moved = other - pixel;
        vec3 disc = vec3(texelFetch(discs, other, 0).xy, moved.x + moved.y);
        float power = dot(disc.yz, disc.yz) - disc.x * disc.x;
        best = power < min_power ? disc : best;
        min_power = min(min_power, power);
    }
    return best;
}
