#version 460
// Enlarges a legend into a corner of the picture.
#include "lib/srgb.glsl"

layout(push_constant) uniform Push {
    ivec2 corner;
    int width, scale;
};
layout(set = 2, binding = 0) readonly buffer Texels { uint texels[]; };
layout(location = 0) out vec4 shown;

void main() {
    ivec2 texel = max(ivec2(gl_FragCoord) - corner, 0) / scale;
    shown = vec4(from_srgb(unpackUnorm4x8(texels[min(texel.y * width + texel.x, texels.length() - 1)]).rgb), 1.0);
}
