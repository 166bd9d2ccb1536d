#version 460
// A full-screen copy: the lower bound on the cost of a full-screen effect.

layout(local_size_x = 8, local_size_y = 8) in;

layout(set = 2, binding = 0) uniform texture2D source;
layout(set = 2, binding = 1) uniform sampler nearest_clamp;
layout(set = 2, binding = 2, rgba16f) writeonly uniform image2D copy;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(pixel, imageSize(copy)))) {
        imageStore(copy, pixel, texelFetch(sampler2D(source, nearest_clamp), pixel, 0));
    }
}
