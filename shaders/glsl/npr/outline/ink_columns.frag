#version 460
// Wide outlines: the distance transform's vertical pass, which also draws the line.
#include "distance_transform.glsl"

layout(set = 2, binding = 1) uniform texture2D colors;
layout(location = 0) out vec4 ink;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord);
    vec3 disc = deepest_disc(pixel, ivec2(0, 1));
    if (disc.x == 0.0) discard;
    ink = texelFetch(colors, pixel + ivec2(disc.yz), 0) * min(disc.x - length(disc.yz), 1.0);
}
