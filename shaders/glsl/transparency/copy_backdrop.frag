#version 460
#include "backdrop.glsl"
#include "lib/ibl.glsl"

// Then the environment stands in for what is not covered.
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
