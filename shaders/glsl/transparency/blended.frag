#version 460
// One exact layer of alpha-blended surfaces, or those of the render queue.
#include "shade_blended.glsl"

layout(location = 0) out vec4 radiance;

void main() {
    float coverage;
    vec3 transmitted;
    radiance = shade_blended(coverage, transmitted);
    // It may be writing depth.
    if ((DRAW_FEATURES & FEATURE_QUEUED) != 0 && coverage == 0.0) discard;
}
