#version 460
// The see-through surfaces behind the last exact layer, as one layer of their mean color and their joint opacity.
// McGuire and Bavoil, "Weighted Blended Order-Independent Transparency", 2013.
#include "lib/math.glsl"
#include "lib/samplers.glsl"

layout(set = 2, binding = 0) uniform texture2D sums;
layout(set = 2, binding = 1) uniform texture2D optical_depths;
// It runs twice: to multiply what is behind, in each channel, and then to add.
layout(push_constant) uniform Push { uint adds; };
layout(location = 0) out vec4 radiance;

void main() {
    vec4 sum = min(texelFetch(sums, ivec2(gl_FragCoord), 0), BRIGHTEST);
    vec4 through = exp(-vec4(texelFetch(optical_depths, ivec2(gl_FragCoord), 0).rgb, sum.a));
    radiance = mix(through, vec4(storable(sum.rgb / max(sum.a, 1e-6)), 1.0) * (1.0 - through.a), bvec4(adds != 0));
}
