// Distance transform for outlines: finds the disc with the lowest distance² - radius². Wide lines take it in two passes.
// Felzenszwalb and Huttenlocher, "Distance Transforms of Sampled Functions", 2012.
#include "lib/samplers.glsl"

// The radius of a disc, and after the first of two passes how far along the row it lies.
layout(set = 2, binding = 0) uniform texture2D discs;
// See `ink_crowding.frag`.
layout(set = 2, binding = 1) uniform texture2D crowding;
// From pixels to `crowding`'s uv.
layout(push_constant) uniform Push { vec2 crowding_scale; };
// How far to look along each axis.
layout(constant_id = 5) const int REACH_X = 0;
layout(constant_id = 6) const int REACH_Y = 0;

vec4 crowding_here() { return textureLod(sampler2D(crowding, linear_clamp), gl_FragCoord.xy * crowding_scale, 0.0); }

// Its offset from `pixel`, and its radius, which is 0 for none. Distances count from `pixel + between`.
vec3 deepest_disc(ivec2 pixel, vec2 between, float width_factor, bool is_second_pass) {
    ivec2 last = textureSize(discs, 0) - 1;
    vec3 best = vec3(0.0);
    float min_power = 0.0;
    for (int y = -REACH_Y; y <= REACH_Y; y++) {
        for (int x = -REACH_X; x <= REACH_X; x++) {
            ivec2 other = clamp(pixel + ivec2(x, y), ivec2(0), last);
            vec2 disc = texelFetch(discs, other, 0).xy, offset = other - pixel + vec2(is_second_pass ? disc.y : 0.0, 0.0);
            float radius = disc.x * width_factor, power = dot(offset - between, offset - between) - radius * radius;
            best = power < min_power ? vec3(offset, disc.x) : best;
            min_power = min(min_power, power);
        }
    }
    return best;
}
