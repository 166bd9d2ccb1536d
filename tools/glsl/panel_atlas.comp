#version 460
// Copies egui's glyphs from the host into an image.

layout(local_size_x = 8, local_size_y = 8) in;

layout(set = 2, binding = 0) readonly buffer Texels { uint words[]; } texels;
layout(set = 2, binding = 1, rgba8) writeonly uniform image2D atlas;

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(atlas);
    if (all(lessThan(texel, size))) {
        imageStore(atlas, texel, unpackUnorm4x8(texels.words[texel.y * size.x + texel.x]));
    }
}
