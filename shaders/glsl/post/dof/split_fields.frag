#version 460
// DoF: splits the image into the near and far fields of `fields.glsl`.
#include "fields.glsl"
#include "post/taps.glsl"

layout(set = 2, binding = 0) uniform texture2D radiance;
layout(location = 0) out vec4 far;
layout(location = 1) out vec4 near;
layout(location = 2) out vec4 extra;

void add(ivec2 offset) {
    ivec2 pixel = min(ivec2(gl_FragCoord) * 2 + offset, textureSize(radiance, 0) - 1);
    vec4 color = finite(texelFetch(radiance, pixel, 0));
    float circle = circle_at(pixel), nearness = blurriness(-circle);
    float far_weight = 0.25 * (1.0 - nearness) * max(circle / focused.max_radius, FAINT);
    float near_weight = 0.25 * nearness;
    far += far_weight * vec4(color.rgb, 1.0);
    near += near_weight * vec4(color.rgb, 1.0);
    extra.xyz += vec3(near_weight * -circle, far_weight * color.a, near_weight * color.a);
    extra.w = max(extra.w, abs(circle));
}

void main() {
    far = near = extra = vec4(0.0);
    add(ivec2(0, 0));
    add(ivec2(1, 0));
    add(ivec2(0, 1));
    add(ivec2(1, 1));
}
