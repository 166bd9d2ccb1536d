#version 460
// Finds the IBL environment's mean radiance and its dominant light.
#include "atlas.glsl"
#include "spiral.glsl"
#include "summary.glsl"

const uint SAMPLES = 2048;
// Blurred enough that a window outshines a small lamp.
const float SEARCHED_TILE = 4.0;

layout(local_size_x = 1) in;
layout(set = 2, binding = 0) uniform texture2D atlas;
layout(set = 2, binding = 1) writeonly buffer Summary { EnvironmentSummary summary[]; };

void main() {
    vec3 sum = vec3(0.0);
    vec4 brightest = vec4(0.0, 1.0, 0.0, 0.0);
    for (uint i = 0; i < SAMPLES; i++) {
        vec3 direction = on_spiral(i, 1.0 - 2.0 * (float(i) + 0.5) / float(SAMPLES)).xzy;
        vec3 radiance = read_tile(atlas, SEARCHED_TILE, direction);
        sum += radiance;
        if (luminance(radiance) > brightest.w) brightest = vec4(direction, luminance(radiance));
    }
    vec3 mean = sum / float(SAMPLES);
    summary[0] = EnvironmentSummary(mean, brightest.xyz, PI * max(read_tile(atlas, DIFFUSE_TILE, brightest.xyz) - mean, 0.0));
}
