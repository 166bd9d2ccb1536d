#version 460
// Environment shadows: importance-samples half of the rays by luminance, and half uniformly.
//
// The sphere is cut into cells of equal area and strung on a Hilbert curve, so that even steps along the curve
// fall evenly on the sphere. Steigleder and McCool, "Generalized Stratified Sampling Using the Hilbert Curve", 2003.
#include "lib/ibl.glsl"
#include "rays.glsl"

const uint SIDE = 64;
// Blurs enough that no small sun falls between two cells.
const float CELL_ROUGHNESS = 0.2;

layout(local_size_x = SIDE) in;
// Where in its stratum of the curve each ray lies, from 0 to 1.
layout(push_constant) uniform Push { float offset; };
layout(set = 2, binding = 0) writeonly buffer Chosen { EnvironmentRay chosen[]; };

shared float luminances[SIDE * SIDE], run_sums[SIDE];

vec3 direction_of(uint index) {
    uvec2 cell = uvec2(0);
    for (uint size = 1; size < SIDE; size *= 2, index /= 4) {
        uvec2 quadrant = uvec2(index >> 1, index ^ index >> 1) & 1;
        if (quadrant.y == 0) cell = quadrant.x == 0 ? cell.yx : size - 1 - cell.yx;
        cell += size * quadrant;
    }
    vec2 place = (vec2(cell) + 0.5) / SIDE;
    float height = 2.0 * place.y - 1.0, bearing = 2.0 * PI * place.x;
    return vec3(vec2(cos(bearing), sin(bearing)) * sqrt(1.0 - height * height), height).xzy;
}

void main() {
    uint lane = gl_LocalInvocationIndex;
    float sum = 0.0;
    for (uint i = lane * SIDE; i < (lane + 1) * SIDE; i++) {
        luminances[i] = luminance(environment_reflection(direction_of(i), CELL_ROUGHNESS));
        sum += luminances[i];
    }
    run_sums[lane] = sum;
    barrier();
    if (lane >= RAYS_IN_A_FRAME) return;

    float mean = 1e-20;
    for (uint i = 0; i < SIDE; i++) mean += run_sums[i] / (SIDE * SIDE);
    // A cell's length on the curve is 1 for its area, and 1 on average for its light.
    float left = (lane + offset) / RAYS_IN_A_FRAME * 2.0 * SIDE * SIDE;
    uint run = 0;
    for (; run < SIDE - 1 && left >= SIDE + run_sums[run] / mean; run++) left -= SIDE + run_sums[run] / mean;
    uint cell = run * SIDE;
    for (; cell < (run + 1) * SIDE - 1 && left >= 1.0 + luminances[cell] / mean; cell++) left -= 1.0 + luminances[cell] / mean;

    EnvironmentRay ray;
    ray.to_light = direction_of(cell);
    ray.across = normalize(cross(vec3(0.0, 1.0, 0.0), ray.to_light));
    ray.down = cross(ray.across, ray.to_light);
    ray.solid_angle = 8.0 * PI / (RAYS_IN_A_FRAME * (1.0 + luminances[cell] / mean));
    ray.radiance = environment_reflection(ray.to_light, CELL_ROUGHNESS) / mean;
    chosen[lane] = ray;
}
