#version 460
// Notes whether a peeled layer has any surface in it.
#include "lib/samplers.glsl"

// The side of the square of pixels that one invocation reads.
layout(constant_id = 0) const uint TILE = 2;

layout(local_size_x = 8, local_size_y = 8) in;
layout(set = 2, binding = 0) uniform texture2D depth;
layout(set = 2, binding = 1) buffer IsFilled { uint is_filled[]; };

void main() {
    vec2 corner = vec2(gl_GlobalInvocationID.xy * TILE), size = vec2(textureSize(depth, 0));
    vec4 nearest = vec4(0.0);
    for (uint y = 1; y < TILE; y += 2) {
        for (uint x = 1; x < TILE; x += 2) nearest = max(nearest, textureGather(sampler2D(depth, nearest_clamp), (corner + vec2(x, y)) / size));
    }
    if (nearest != vec4(0.0)) atomicOr(is_filled[0], 1);
}
