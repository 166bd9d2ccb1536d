#version 460
// Copies the scene color and depth for screen-space refraction.
#include "backdrop.glsl"
#include "lib/ibl.glsl"

// With a transparent background, the environment fills what is not covered.
layout(constant_id = 0) const bool HAS_GAPS = false;
layout(set = 2, binding = 0) uniform texture2D lit;
layout(set = 2, binding = 1) uniform texture2D depth;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 backdrop;

void main() {
    vec4 covered = texelFetch(lit, ivec2(gl_FragCoord), 0);
    float nearness = texelFetch(depth, ivec2(gl_FragCoord), 0).x;
    if (HAS_GAPS) covered.rgb += saturate(1.0 - covered.a) * environment_radiance(ray_at(uv)) * view.exposure;
    backdrop = vec4(storable(covered.rgb), nearness > 0.0 ? log_depth(position_at(uv, nearness)) : FARTHEST_LOG_DEPTH);
}
