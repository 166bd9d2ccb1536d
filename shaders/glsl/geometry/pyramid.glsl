// A pyramid of depths. Each cell holds the farthest depth in each quarter of its square, row by row; the first
// level's quarters are pixels. It lies in one buffer, level after level.

const uint PYRAMID_LEVELS = 7;

// `size` is the first level's. Each level is exactly half of the last.
int cell_index(ivec2 size, int level, ivec2 cell) {
    int area = size.x * size.y;
    return (area - (area >> 2 * level)) / 3 * 4 + cell.y * (size.x >> level) + cell.x;
}

float farthest_of(vec4 quarters) { return min(min(quarters.x, quarters.y), min(quarters.z, quarters.w)); }
