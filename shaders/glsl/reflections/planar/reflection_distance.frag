#version 460
// Planar reflection blur: mip level 0. Alpha is the hit distance: how far a turn of the reflected ray by one radian
// moves its hit, in screen heights. It is 0 at contact, which keeps the reflection sharp there.
#include "plane.glsl"

layout(set = 2, binding = 1) uniform texture2D reflection;
layout(set = 2, binding = 2) uniform texture2D reflection_depth;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 level;

const float MAX_HIT_DISTANCE = 4.0;

void main() {
    ivec2 texel = ivec2(gl_FragCoord);
    // The reflection has this view's lens, so its depth gives the image's place behind the mirror.
    vec2 own_uv = (uv - plane.reflection_window.zw) / plane.reflection_window.xy;
    vec3 image = position_at(own_uv, max(texelFetch(reflection_depth, texel, 0).x, 1e-9));
    float travelled = height_over_plane(image) / min(-dot(plane.equation.xyz, toward_eye(image)), -1e-3);
    level = vec4(texelFetch(reflection, texel, 0).rgb, clamp(0.5 * travelled / half_height_at(image), 0.0, MAX_HIT_DISTANCE));
}
