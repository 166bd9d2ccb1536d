#version 460
// Wide outlines: the distance transform's horizontal pass.
#include "distance_transform.glsl"

layout(location = 0) out vec2 disc;

void main() { disc = deepest_disc(ivec2(gl_FragCoord), ivec2(1, 0)).xz; }
