#version 460
// Auto exposure: meters the gain that brings surfaces to middle grey, and adapts toward it.
#include "lib/math.glsl"
#include "lib/samplers.glsl"

const int LANES = 64, ROWS = 48;

layout(local_size_x = LANES) in;
// Then the gain is 1 under the open sky, and never less.
layout(constant_id = 0) const bool IS_FOR_INDOORS = false;
// The fraction of the way to go in this frame, and the last frame's exposure over this one's.
layout(push_constant) uniform Push {
    float approach;
    float carry;
    // How much lighter than a photograph the picture is meant to be.
    float key;
};
layout(set = 2, binding = 0) uniform texture2D radiance;
layout(set = 2, binding = 1) uniform texture2D depth;
layout(set = 2, binding = 2) buffer Metered { float gain; };
layout(set = 2, binding = 3) readonly buffer Enclosure { float enclosure[]; };

// A room should still look dimmer than the day outside.
const float MIDDLE_GREY = IS_FOR_INDOORS ? 0.12 : 0.18;
// Limits the gain, so that highlights do not go far past white.
const float HIGHLIGHT = 0.8;
// Enough to meter an image of nothing but sky.
const float BACKGROUND_WEIGHT = 0.02;

shared vec3 sums[LANES];

void main() {
    uint lane = gl_LocalInvocationIndex;
    vec3 sum = vec3(0.0);
    for (int row = 0; row < ROWS; row++) {
        vec2 uv = (vec2(lane, row) + 0.5) / vec2(LANES, ROWS);
        vec4 covered = texelFetch(radiance, ivec2(uv * vec2(textureSize(radiance, 0))), 0);
        float light = luminance(storable(covered.rgb)) / max(covered.a, 0.01);
        bool is_surface = texelFetch(depth, ivec2(uv * vec2(textureSize(depth, 0))), 0).x > 0.0;
        float weight = (is_surface ? 1.0 : BACKGROUND_WEIGHT) * saturate(covered.a) * (1.0 - dot(uv - 0.5, uv - 0.5));
        // Black pixels are skipped. A mean of square roots is dominated neither by lamps nor by shadows.
        sum += light > 0.0 ? weight * vec3(1.0, sqrt(light), light) : vec3(0.0);
    }
    sums[lane] = sum;
    barrier();
    if (lane != 0) return;

    for (int other = 1; other < LANES; other++) sum += sums[other];
    // The second measure is that of the pixels which hold most of the light.
    float wanted = sum.y > 0.0 ? key * min(MIDDLE_GREY / square(sum.y / sum.x), 4.0 * HIGHLIGHT / square(sum.z / sum.y)) : 1.0;
    if (IS_FOR_INDOORS) wanted = enclosure[0] > 0.0 ? pow(max(wanted, 1.0), enclosure[0]) : 1.0;
    gain = approach >= 1.0 ? wanted : exp2(mix(log2(gain * carry), log2(wanted), approach));
}
