#version 460
// A highlight's outline: the band just outside its mask, found as a range of the blurred mask's levels. So its edges
// are smooth although the mask's are not. It runs along rows, and then along columns.
#include "lib/math.glsl"
#include "lib/samplers.glsl"
#include "post/output.glsl"

layout(constant_id = 1) const bool IS_SECOND = false;
layout(push_constant) uniform Push { float width; };
layout(set = 2, binding = 0) uniform texture2D mask;
layout(location = 0) out vec4 result;

// The outline ends 1.5 standard deviations from a straight edge. These are a Gaussian's tail and height there, and its
// height at the edge.
const float DEVIATIONS = 1.5, OUTER_LEVEL = 0.0668, OUTER_SLOPE = 0.1295, INNER_SLOPE = 0.3989;

void main() {
    float sigma = width / DEVIATIONS, total = 0.0;
    vec4 sum = vec4(0.0);
    for (int reach = int(ceil(2.5 * sigma)), i = -reach; i <= reach; i++) {
        float weight = exp(-0.5 * square(i / sigma));
        sum += weight * texelFetch(mask, clamp(ivec2(gl_FragCoord) + (IS_SECOND ? ivec2(0, i) : ivec2(i, 0)), ivec2(0), textureSize(mask, 0) - 1), 0);
        total += weight;
    }
    result = sum / total;
    if (!IS_SECOND) return;
    // The tail falls off as an exponential, so its logarithm gives the distance.
    float outer = saturate(0.5 + log(max(result.a, 1e-6) / OUTER_LEVEL) * sigma * OUTER_LEVEL / OUTER_SLOPE);
    float inner = saturate(0.5 + (0.5 - result.a) * sigma / INNER_SLOPE);
    result = vec4(encoded(saturate(without_coverage(result)), 1.0).rgb, 1.0) * min(outer, inner);
}
