#version 460
// Environment shadows: copies a view's uniforms and aims it along one ray, which only the GPU knows.
#include "rays.glsl"

layout(local_size_x = 1) in;
layout(push_constant) uniform Push {
    uint ray_number, row_count;
    // Of the sphere around the view's eye that the map holds.
    float radius;
};
layout(set = 2, binding = 0) readonly buffer Chosen { EnvironmentRay chosen[]; };
layout(set = 2, binding = 1) readonly buffer Unaimed { vec4 unaimed[]; };
layout(set = 2, binding = 2) writeonly buffer Aimed { vec4 aimed[]; };

void main() {
    EnvironmentRay ray = chosen[ray_number];
    mat4 clip_from_world = mat4(transpose(mat3(ray.across, ray.down, 0.5 * ray.to_light)) / radius);
    clip_from_world[3].z = 0.5;
    // That matrix is a view's first member, and the only one that a shadow needs.
    for (int i = 0; i < 4; i++) aimed[i] = clip_from_world[i];
    for (uint i = 4; i < row_count; i++) aimed[i] = unaimed[i];
}
