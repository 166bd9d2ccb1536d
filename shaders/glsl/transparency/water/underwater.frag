#version 460
// Underwater absorption and in-scattering, as two blends: one multiplies, and one adds.
#include "body.glsl"

layout(constant_id = 0) const bool ADDS = false;
layout(set = 2, binding = 2) uniform texture2D depth;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 radiance;

void main() {
    float way = length(position_at(uv, max(texelFetch(depth, ivec2(gl_FragCoord), 0).x, 1e-12)));
    // `clarity` is for the way down and back.
    vec3 through = exp2(water.log_tint * min(0.5 * way / water.clarity, 1e5));
    vec3 deep = storable(water.color * daylight(vec3(0.0, 1.0, 0.0)) * view.exposure);
    radiance = ADDS ? vec4(deep * (1.0 - through), 1.0) : vec4(through, 0.0);
}
