#version 460
// DoF: one step down the near and far fields' mip chains.
#include "post/taps.glsl"

layout(set = 2, binding = 0) uniform texture2D far;
layout(set = 2, binding = 1) uniform texture2D near;
layout(set = 2, binding = 2) uniform texture2D extra;
layout(location = 0) out vec4 small_far;
layout(location = 1) out vec4 small_near;
layout(location = 2) out vec4 small_extra;

void main() {
    vec2 pixel = gl_FragCoord.xy * 2.0;
    small_far = tap(far, pixel);
    small_near = tap(near, pixel);
    small_extra = tap(extra, pixel);
}
