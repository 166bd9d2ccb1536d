// How many lamps the light loop tries for a pixel's surface.
#include "lib/gbuffer.glsl"
#include "lib/detail/lamps.glsl"

uint lamps_tried_at(ivec2 pixel) {
    uint count = 0, lamp;
    if (!HAS_LAMPS || depth_at(pixel) == 0.0) return 0;
    for (LampIterator iterator = lamps_at(position_at(pixel), vec2(pixel) + 0.5); next_lamp(iterator, lamp);) count++;
    return count;
}
