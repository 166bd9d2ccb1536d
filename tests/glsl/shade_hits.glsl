// Shades the tests' wall as a ray tracer would shade its hits: from an instance, a position, a normal and a uv.
#include "lib/gbuffer.glsl"
#include "lib/material.glsl"
#include "lib/shade.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(set = 2, binding = 0, rgba16f) writeonly uniform image2D lit;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID);
    vec3 position = position_at(pixel), emission;
    vec2 uv = (position + view.eye).xy * vec2(1.0, -1.0) / 8.0 + 0.5;
    SurfacePoint point = surface_point(instance_at(pixel), position, geometric_normal_at(pixel), uv);
    // One pixel, over which a procedural material is filtered.
    point.position_gradients = mat2x3(0.125, 0.0, 0.0, 0.0, -0.125, 0.0);
    Surface surface = evaluate_material(point, emission);
    imageStore(lit, pixel, vec4((shade(surface, OFF_SCREEN) + emission) * view.exposure, 1.0));
}
