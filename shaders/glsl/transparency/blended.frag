#version 460
// One exact layer of alpha-blended surfaces.
#include "shade_blended.glsl"

layout(location = 0) out vec4 radiance;

void main() {
    float coverage;
    vec3 transmitted;
    radiance = shade_blended(coverage, transmitted);
}
