#version 460
// The first level of a rough mirror's pyramid. Alpha is how far a turn of the reflected ray by one radian moves
// what it hits, in heights of the picture: nothing where a thing touches the mirror.
#include "plane.glsl"

layout(set = 2, binding = 1) uniform texture2D reflection;
layout(set = 2, binding = 2) uniform texture2D reflection_depth;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 level;

const float FARTHEST_REACH = 4.0;

void main() {
    ivec2 texel = ivec2(gl_FragCoord);
    // The reflection has this view's lens, so its depth gives the image's place behind the mirror.
    vec2 own_uv = (uv - plane.reflection_window.zw) / plane.reflection_window.xy;
    vec3 image = position_at(own_uv, max(texelFetch(reflection_depth, texel, 0).x, 1e-9));
    float travelled = height_over_plane(image) / min(-dot(plane.equation.xyz, toward_eye(image)), -1e-3);
    level = vec4(texelFetch(reflection, texel, 0).rgb, clamp(0.5 * travelled / half_height_at(image), 0.0, FARTHEST_REACH));
}
