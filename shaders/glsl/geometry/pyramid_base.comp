#version 460
#include "common/samplers.glsl"
#include "pyramid.glsl"

layout(local_size_x = 16, local_size_y = 4) in;
layout(set = 2, binding = 0) uniform texture2D depth;
layout(set = 2, binding = 1) writeonly buffer Pyramid { vec4 pyramid[]; };
layout(push_constant) uniform Sizes {
    ivec2 size;
    vec2 depth_size;
};

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID);
    pyramid[cell_index(size, 0, cell)] = square_at(depth, 2 * cell, depth_size);
}
