// The last step into a target: straight alpha, in the encoding that the target expects.
#include "common/srgb.glsl"

// For a target that encodes by itself, or that stores floats.
const uint OUTPUT_LINEAR = 0;
const uint OUTPUT_SRGB = 1;
// For a pass that still has to filter it.
const uint OUTPUT_SRGB_PREMULTIPLIED = 2;

layout(constant_id = 0) const uint ENCODING = OUTPUT_LINEAR;

vec3 without_coverage(vec4 color) { return color.a > 0.0 ? color.rgb / color.a : vec3(0.0); }
