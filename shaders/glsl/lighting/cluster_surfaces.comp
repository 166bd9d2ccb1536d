#version 460
// Lists the lamps that reach the solid surfaces in each small tile of the picture.
#include "common/samplers.glsl"
#include "list_lamps.glsl"

layout(local_size_x = 4, local_size_y = 16) in;
layout(set = 2, binding = 3) uniform texture2D depth;

// A point whose depth differs from the tile's first by more than this share lies across an edge.
const float SAME_SURFACE = 0.15;
const Box EMPTY = Box(vec3(1e18), vec3(-1e18));

// One box round both sides of an edge would hold every lamp in between.
Box this_side = EMPTY, other_side = EMPTY;

float squared_distance_to_cell(vec3 position) {
    return min(squared_distance_to(this_side, position), squared_distance_to(other_side, position));
}

Box grown(Box box, vec3 point) { return Box(min(box.low, point), max(box.high, point)); }

void main() {
    uvec2 tile = gl_GlobalInvocationID.xy;
    if (any(greaterThanEqual(tile, grid.tiles))) return;
    int side = int(round(1.0 / grid.tiles_per_pixel.x));
    ivec2 corner = ivec2(tile) * side, last = ivec2(view.size) - 1;
    float first = texelFetch(depth, corner, 0).x;
    for (int y = 0; y < side; y++) {
        for (int x = 0; x < side; x++) {
            ivec2 pixel = min(corner + ivec2(x, y), last);
            float stored = texelFetch(depth, pixel, 0).x;
            if (stored == 0.0) continue;
            vec3 position = position_at((vec2(pixel) + 0.5) / view.size, stored);
            if (abs(stored - first) <= SAME_SURFACE * first) this_side = grown(this_side, position);
            else other_side = grown(other_side, position);
        }
    }
    list_lamps(uvec3(tile, 0));
}
