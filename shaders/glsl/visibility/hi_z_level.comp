#version 460
// Builds one level of the Hi-Z pyramid from the level below.
#include "hi_z.glsl"

layout(local_size_x = 16, local_size_y = 4) in;
layout(set = 2, binding = 0) buffer Pyramid { vec4 pyramid[]; };
layout(push_constant) uniform Level {
    ivec2 size;
    int level;
};

float quarter(int x, int y) { return farthest_of(pyramid[cell_index(size, level - 1, ivec2(gl_GlobalInvocationID) * 2 + ivec2(x, y))]); }

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID);
    if (any(greaterThanEqual(cell, size >> level - 1))) return;
    pyramid[cell_index(size, level, cell)] = vec4(quarter(0, 0), quarter(1, 0), quarter(0, 1), quarter(1, 1));
}
