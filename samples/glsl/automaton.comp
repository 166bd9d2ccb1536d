#version 460
// One row of Wolfram's rule 30, from the row above it.

layout(local_size_x = 64) in;
layout(set = 0, binding = 0, rgba8) uniform image2D cells;
layout(push_constant) uniform Step { int row; };

const uint RULE = 30;
// None of these lies halfway between two bytes, in linear or in sRGB, where drivers may round either way.
const vec4 DEAD = vec4(0.898, 0.839, 0.745, 1.0), ALIVE = vec4(0.02, 0.05, 0.15, 1.0);

uint above(int x) {
    int width = imageSize(cells).x;
    return uint(imageLoad(cells, ivec2((x + width) % width, row - 1)).r < 0.5);
}

void main() {
    int x = int(gl_GlobalInvocationID.x), width = imageSize(cells).x;
    if (x >= width) return;
    bool is_alive = row == 0 ? x == width / 2 : (RULE >> (above(x - 1) << 2 | above(x) << 1 | above(x + 1)) & 1) != 0;
    imageStore(cells, ivec2(x, row), is_alive ? ALIVE : DEAD);
}
