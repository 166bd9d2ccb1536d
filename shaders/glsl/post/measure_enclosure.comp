#version 460
// How far indoors the eye is, by how little sky there is above it.
#include "lib/trace.glsl"
#include "lighting/ibl/spiral.glsl"

const int RAYS = 256, LANES = 64;
// A room with large windows has less sky than the first, and a narrow street more than the second.
const float INDOORS = 0.12, OUTDOORS = 0.3;

layout(local_size_x = LANES) in;
layout(set = 2, binding = 0) writeonly buffer Enclosure { float enclosure[]; };

shared uint escaped;

void main() {
    if (gl_LocalInvocationIndex == 0) escaped = 0;
    barrier();
    for (uint i = gl_LocalInvocationIndex; i < RAYS; i += LANES) {
        Ray ray = make_ray(vec3(0.0), on_spiral(i, (i + 0.5) / RAYS).xzy, NO_END);
        // A sky dome casts no shadow.
        ray.is_shadow = true;
        if (!is_occluded(ray)) atomicAdd(escaped, 1);
    }
    barrier();
    if (gl_LocalInvocationIndex == 0) enclosure[0] = 1.0 - smoothstep(INDOORS, OUTDOORS, float(escaped) / RAYS);
}
