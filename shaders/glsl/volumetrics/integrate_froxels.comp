#version 460
// Froxel integration: the running mean along each column, weighted by each cell's opacity. Unlike a sum, a mean is
// constant under uniform light, so it interpolates well. A pixel multiplies it by its own exact opacity.
#include "lib/samplers.glsl"
#include "medium.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(set = 2, binding = 0) uniform texture3D cells;
layout(set = 2, binding = 1, rgba16f) uniform writeonly image3D froxels;

// A 3x3 binomial blur, from four bilinear reads.
vec4 smoothed(vec3 place, vec2 half_cell) {
#define read(x, y) textureLod(sampler3D(cells, linear_clamp), place + vec3(half_cell * vec2(x, y), 0.0), 0.0)
    return (read(-1, -1) + read(1, -1) + read(-1, 1) + read(1, 1)) / 4.0;
}

void main() {
    ivec2 column = ivec2(gl_GlobalInvocationID);
    ivec3 size = imageSize(froxels);
    if (any(greaterThanEqual(column, size.xy))) return;
    vec2 uv = (vec2(column) + 0.5) / vec2(size.xy);
    ViewRay ray = view_ray_through(position_at(uv, 1.0));
    vec4 sum = vec4(0.0);
    float before = 1.0;
    for (int slice = 0; slice < size.z; slice++) {
        vec4 cell = smoothed(vec3(uv, (slice + 0.5) / size.z), 0.5 / vec2(size.xy));
        float after = min(fog_transmittance(ray, ray.slant * grid_depth_at(float(slice + 1) / size.z)), before);
        sum += cell * (before - after);
        before = after;
        imageStore(froxels, ivec3(column, slice), after < 1.0 ? sum / (1.0 - after) : cell);
    }
}
