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

// The offset keeps floors and walls at round coordinates off the cells' borders.
vec3 grid_place(vec3 position, float side) { return (position + view.eye) / side + 0.37; }

// Tilted, so that faces at 45 degrees do not fall between two axes.
int nearest_axis(vec3 normal) {
    vec3 along = abs(normal) * vec3(1.0, 1.1, 0.9);
    return along.x == largest(along) ? 0 : along.y == largest(along) ? 1 : 2;
}

// Each key has two places. One that has neither may ask for a free one, and gets it in the next frame.
uint cell_at(ivec3 grid, vec3 normal, float side, bool claims) {
    int axis = nearest_axis(normal);
    uint key = pcg_hash(grid.x + pcg_hash(grid.y + pcg_hash(grid.z + pcg_hash(floatBitsToUint(side) + 2 * axis + uint(normal[axis] < 0.0))))) | 1;
    uint first = pcg_hash(key) % CACHE_CELLS, second = first ^ 1, held[2] = uint[](cache[first].key, cache[second].key);
    if (held[0] == key || held[1] == key) return held[0] == key ? first : second;
    if (claims && (held[0] == 0 || held[1] == 0)) atomicMax(cache[held[0] == 0 ? first : second].claim, key);
    return NO_CELL;
}

uint find_cell(vec3 position, vec3 normal, float side) { return cell_at(ivec3(floor(grid_place(position, side))), normal, side, true); }

bool is_cell_known(uint cell) { return cell != NO_CELL && cache[cell].weight >= MIN_CELL_WEIGHT; }

// Before exposure. If it `is_smoothed`, it is blended with the eight cells round it in the surface's plane.
vec3 cell_light(uint cell, vec3 position, vec3 normal, float side, bool is_smoothed) {
    vec4 sum = vec4(cache[cell].light, 1.0) * 1e-3;
    vec3 place = grid_place(position, side);
    [[dont_unroll]] for (int i = 0, axis = nearest_axis(normal); i < 9 && is_smoothed; i++) {
        ivec3 step = ivec3(0, i % 3 - 1, i / 3 - 1);
        step = axis == 0 ? step : axis == 1 ? step.yxz : step.yzx;
        uint other = cell_at(ivec3(floor(place)) + step, normal, side, false);
        vec3 tent = mix(1.5 - abs(fract(place) - 0.5 - step), vec3(1.0), equal(ivec3(axis), ivec3(0, 1, 2)));
        if (other != NO_CELL) sum += vec4(cache[other].light, 1.0) * square(tent.x * tent.y * tent.z) * min(cache[other].weight / (8.0 * MIN_CELL_WEIGHT), 1.0);
    }
    return sum.rgb / (sum.a * view.exposure);
}

void add_to_cell(uint cell, vec3 radiance) {
    const float WORD = 4294967296.0;
    vec3 scaled = storable(radiance * view.exposure) * CACHE_FIXED_ONE;
    [[dont_unroll]] for (int i = 0; i < 3; i++) {
        uint high = uint(scaled[i] / WORD), low = uint(scaled[i] - high * WORD);
        high += uint(atomicAdd(cache[cell].low[i], low) + low < low);
        if (high != 0) atomicAdd(cache[cell].high[i], high);
    }
    atomicAdd(cache[cell].count, 1);
}
