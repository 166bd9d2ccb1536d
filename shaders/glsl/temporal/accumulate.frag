#version 460
// Progressive accumulation: adds one sample to the running mean of a static frame.
#include "half_rounding.glsl"
#include "lib/math.glsl"
#include "lib/samplers.glsl"

layout(push_constant) uniform Push { float weight; };
layout(set = 2, binding = 0) uniform texture2D current;
layout(set = 2, binding = 1) uniform texture2D history;
layout(location = 0) out vec4 mean;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord);
    vec4 own = texelFetch(current, pixel, 0);
    mean = rounded_to_half(mix(texelFetch(history, pixel, 0), vec4(storable(own.rgb), own.a), weight));
}
