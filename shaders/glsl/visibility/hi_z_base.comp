#version 460
// Builds level 1 of the Hi-Z pyramid from the depth buffer.
#include "lib/samplers.glsl"
#include "hi_z.glsl"

layout(local_size_x = 16, local_size_y = 4) in;
layout(set = 2, binding = 0) uniform texture2D depth;
layout(set = 2, binding = 1) writeonly buffer Pyramid { vec4 pyramid[]; };
layout(push_constant) uniform Sizes {
    ivec2 size;
    vec2 depth_size;
};

float quarter(int x, int y) { return farthest_of(square_at(depth, 4 * ivec2(gl_GlobalInvocationID) + 2 * ivec2(x, y), depth_size)); }

void main() {
    pyramid[cell_index(size, 1, ivec2(gl_GlobalInvocationID))] = vec4(quarter(0, 0), quarter(1, 0), quarter(0, 1), quarter(1, 1));
}
