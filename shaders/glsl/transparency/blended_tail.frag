#version 460
// All that is see-through behind the last exact layer. It writes sums that do not depend on the order, which
// `resolve_tail.frag` turns into a color.
#include "shade_blended.glsl"

layout(set = 2, binding = 1) uniform texture2D opaque;
layout(location = 0) out vec4 sums;
layout(location = 1) out vec4 optical_depth;

void main() {
    float coverage;
    vec3 transmitted;
    vec4 radiance = shade_blended(coverage, transmitted);
    // Optical depths add up. Each color is weighted by its own.
    float alpha = clamp(radiance.a, 1e-4, 0.998);
    sums = vec4(radiance.rgb / alpha, 1.0) * -log(1.0 - alpha);
    optical_depth = vec4(-log(clamp(mix(vec3(1.0), transmitted, coverage), 0.002, 1.0)), 0.0);
    if (coverage == 0.0 || gl_FragCoord.z < texelFetch(opaque, ivec2(gl_FragCoord), 0).x) discard;
}
