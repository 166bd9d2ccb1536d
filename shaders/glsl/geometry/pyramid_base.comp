#version 460
#extension GL_EXT_samplerless_texture_functions : require
#include "pyramid.glsl"

layout(local_size_x = 16, local_size_y = 4) in;
layout(set = 2, binding = 0) uniform texture2D depth;
layout(set = 2, binding = 1) writeonly buffer Pyramid { vec4 pyramid[]; };
layout(push_constant) uniform Sizes {
    ivec2 size;
    ivec2 last_pixel;
};

float quarter(int x, int y) { return texelFetch(depth, min(ivec2(gl_GlobalInvocationID) * 2 + ivec2(x, y), last_pixel), 0).r; }

void main() {
    pyramid[cell_index(size, 0, ivec2(gl_GlobalInvocationID))] = vec4(quarter(0, 0), quarter(1, 0), quarter(0, 1), quarter(1, 1));
}
