// Output encoding: straight alpha, in the transfer function that the target expects.
#include "lib/srgb.glsl"

// For a target that encodes by itself, or that stores floats.
const uint OUTPUT_LINEAR = 0;
const uint OUTPUT_SRGB = 1;
// For a pass that still has to filter it.
const uint OUTPUT_SRGB_PREMULTIPLIED = 2;
const uint OUTPUT_LINEAR_PREMULTIPLIED = 3;

layout(constant_id = 0) const uint ENCODING = OUTPUT_LINEAR;

vec3 without_coverage(vec4 color) { return color.a > 0.0 ? color.rgb / color.a : vec3(0.0); }

vec4 encoded(vec3 linear, float alpha) {
    vec3 color = ENCODING == OUTPUT_SRGB || ENCODING == OUTPUT_SRGB_PREMULTIPLIED ? to_srgb(linear) : linear;
    return vec4(ENCODING >= OUTPUT_SRGB_PREMULTIPLIED ? color * alpha : color, alpha);
}
