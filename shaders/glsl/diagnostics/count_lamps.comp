#version 460
// Counts the lamps that each row of pixels tries.
#include "lamp_count.glsl"

layout(local_size_x = 64) in;
// For each row: the pixels that hold a surface, the sum of their lamps, and the most at one.
layout(set = 2, binding = 0) buffer Counts { uint counts[]; };

const int RUN = 16;

void main() {
    ivec2 first = ivec2(gl_GlobalInvocationID.xy) * ivec2(RUN, 1);
    uvec3 own = uvec3(0);
    for (ivec2 pixel = first; pixel.x < min(first.x + RUN, int(view.size.x)); pixel.x++) {
        uint count = lamps_tried_at(pixel);
        own = uvec3(own.xy + uvec2(depth_at(pixel) > 0.0, count), max(own.z, count));
    }
    if (own.x == 0) return;
    atomicAdd(counts[3 * first.y], own.x);
    atomicAdd(counts[3 * first.y + 1], own.y);
    atomicMax(counts[3 * first.y + 2], own.z);
}
