// A hashed grid of the light on surfaces, in world space. Paths end in it, and some go on to fill it.
// Only paths from what the camera sees add to it, so it holds no light from a room that they cannot reach.
// Binder, Fricke and Keller, "Massively Parallel Path Space Filtering", 2019; NVIDIA's SHaRC.
#include "cache_layout.glsl"
#include "lib/detail/hash.glsl"
#include "lib/math.glsl"
#include "lib/view.glsl"

layout(set = 2, binding = 4) buffer Cache { CacheCell cache[]; };

const uint NO_CELL = 0xffffffff;
// A cell's side, over its distance from the camera.
const float CELL_ANGLE = 0.1;
// A cell with fewer samples would show as a blotch on what lies near it.
const float MIN_CELL_WEIGHT = 8.0;

// A power of two, so that cells stay put while the camera moves.
float cell_side(float distance) { return exp2(round(log2(distance * CELL_ANGLE))); }

// Each key has two places. One that has neither asks for a free one, and gets it in the next frame.
uint find_cell(vec3 position, vec3 normal, float side) {
    // The offset keeps floors and walls at round coordinates off the cells' borders.
    ivec3 grid = ivec3(floor((position + view.eye) / side + 0.37));
    // Tilted, so that faces at 45 degrees do not fall between two axes.
    vec3 along = abs(normal) * vec3(1.0, 1.1, 0.9);
    uint axis = along.x == largest(along) ? 0 : along.y == largest(along) ? 1 : 2;
    uint key = pcg_hash(grid.x + pcg_hash(grid.y + pcg_hash(grid.z + pcg_hash(floatBitsToUint(side) + 2 * axis + uint(normal[axis] < 0.0))))) | 1;
    uint first = pcg_hash(key) % CACHE_CELLS, second = first ^ 1, held[2] = uint[](cache[first].key, cache[second].key);
    if (held[0] == key || held[1] == key) return held[0] == key ? first : second;
    if (held[0] == 0 || held[1] == 0) atomicMax(cache[held[0] == 0 ? first : second].claim, key);
    return NO_CELL;
}

void add_to_cell(uint cell, vec3 radiance) {
    const float WORD = 4294967296.0;
    vec3 scaled = storable(radiance * view.exposure) * CACHE_FIXED_ONE;
    for (int i = 0; i < 3; i++) {
        uint high = uint(scaled[i] / WORD), low = uint(scaled[i] - high * WORD);
        high += uint(atomicAdd(cache[cell].low[i], low) + low < low);
        if (high != 0) atomicAdd(cache[cell].high[i], high);
    }
    atomicAdd(cache[cell].count, 1);
}
