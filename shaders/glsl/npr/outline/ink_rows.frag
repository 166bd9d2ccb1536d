#version 460
// Wide outlines: the distance transform's horizontal pass.
#include "distance_transform.glsl"

layout(location = 0) out vec2 disc;

void main() {
    vec4 around = crowding_here();
    disc = vec2(0.0);
    if (around.x > 0.0) disc = deepest_disc(ivec2(gl_FragCoord), around.y, false).zx;
}
