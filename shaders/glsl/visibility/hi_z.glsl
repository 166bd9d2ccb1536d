// The Hi-Z pyramid. Each cell holds the farthest depth in each quarter of its square, row by row. Level 0, whose
// quarters are pixels, is the depth image itself. The others lie in one buffer, level after level.

const uint HI_Z_LEVELS = 7;

// `size` is level 1's. Each level is exactly half of the last.
int cell_index(ivec2 size, int level, ivec2 cell) {
    int area = size.x * size.y, halvings = level - 1;
    return (area - (area >> 2 * halvings)) / 3 * 4 + cell.y * (size.x >> halvings) + cell.x;
}

float farthest_of(vec4 quarters) { return min(min(quarters.x, quarters.y), min(quarters.z, quarters.w)); }
