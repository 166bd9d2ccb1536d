#version 460
// Debug lines, over the finished picture.
#include "lib/math.glsl"
#include "post/output.glsl"
#include "scene_depth.glsl"

layout(location = 0) in vec2 v_across;
layout(location = 1) flat in vec4 v_style;
layout(location = 0) out vec4 painted;

void main() {
    float coverage = min(saturate(v_across.y + 0.5 - abs(v_across.x)), 2.0 * v_across.y);
    painted = vec4(encoded(saturate(v_style.rgb), 1.0).rgb, 1.0) * coverage * max(float(!is_hidden()), v_style.a);
}
