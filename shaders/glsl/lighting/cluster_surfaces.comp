#version 460
// Tiled light culling: lists the lamps that touch the opaque surfaces in each screen tile.
#extension GL_EXT_control_flow_attributes : require
#include "lib/math.glsl"
#include "lib/samplers.glsl"
#include "list_lamps.glsl"

layout(local_size_x = 4, local_size_y = 16) in;
layout(set = 2, binding = 3) uniform texture2D depth;

// A point whose depth differs from the tile's first by more than this fraction lies across an edge.
const float SAME_SURFACE = 0.15;
const Box EMPTY = Box(vec3(1e18), vec3(-1e18));

// One box around both sides of an edge would hold every lamp in between.
Box this_side = EMPTY, other_side = EMPTY;
// The line through the tile's middle, and how far the tile strays from it: a constant, and a fraction of the depth.
vec3 origin, direction;
vec2 width;
// A bit mask of the depth bins along that line that hold a surface. Harada, "A 2.5D Culling for Forward+", 2012.
uint occupied = 0;

// Eight to an octave: a float's bits are nearly its logarithm. Bins wrap around the mask's 32 bits.
uint depth_bin(float along) { return floatBitsToUint(max(along, 1e-20)) >> 20; }

bool touches_cell(vec3 center, float radius) {
    float along = dot(center - origin, direction);
    float aside = distance(center, origin + direction * along) - width.x - width.y * (dot(center, view.forward) + radius);
    float half_chord = sqrt(max(square(radius) - square(max(aside, 0.0)), 0.0));
    uint first = depth_bin(along - half_chord), more = min(depth_bin(along + half_chord) - first, 31);
    uint from_first = occupied >> first % 32 | occupied << (32 - first % 32) % 32;
    bool is_on_line = aside <= radius && from_first << (31 - more) != 0;
    return is_on_line && (touches(this_side, center, radius) || touches(other_side, center, radius));
}

Box grown(Box box, vec3 point) { return Box(min(box.low, point), max(box.high, point)); }

void add_pixel(ivec2 pixel, float stored, float first) {
    if (stored == 0.0) return;
    vec3 position = position_at((vec2(pixel) + 0.5) / view.size, stored);
    occupied |= 1u << depth_bin(dot(position - origin, direction)) % 32;
    if (abs(stored - first) <= SAME_SURFACE * first) this_side = grown(this_side, position);
    else other_side = grown(other_side, position);
}

void main() {
    uvec2 tile = gl_GlobalInvocationID.xy;
    if (any(greaterThanEqual(tile, grid.tiles))) return;
    int side = int(round(1.0 / grid.tiles_per_pixel.x));
    ivec2 corner = ivec2(tile) * side, last = ivec2(view.size) - 1;
    vec2 middle = (vec2(corner) + 0.5 * side) / view.size;
    bool is_orthographic = view.is_orthographic != 0;
    origin = is_orthographic ? position_at(middle, 1.0) : vec3(0.0);
    direction = ray_at(middle);
    width = length(view.half_extent / view.size) * side * vec2(is_orthographic, !is_orthographic);
    float first = texelFetch(depth, corner, 0).x;
    for (int y = 0; y < side; y += 2) {
        for (int x = 0; x < side; x += 2) {
            vec4 stored = square_at(depth, corner + ivec2(x, y), view.size);
            [[unroll]] for (int i = 0; i < 4; i++) add_pixel(min(corner + ivec2(x + i % 2, y + i / 2), last), stored[i], first);
        }
    }
    list_lamps(uvec3(tile, 0));
}
