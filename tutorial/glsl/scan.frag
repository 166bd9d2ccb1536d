#version 460
#include "lib/math.glsl"
#include "lib/samplers.glsl"
#include "lib/view.glsl"

layout(set = 2, binding = 0) uniform texture2D lit;
layout(set = 2, binding = 1) uniform texture2D depth;
layout(push_constant) uniform Scan {
    // The line's height and half its thickness, in world units.
    float level;
    float width;
};

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

const vec3 LINE_RADIANCE = vec3(0.5, 4.0, 8.0);

void main() {
    color = textureLod(sampler2D(lit, nearest_clamp), uv, 0.0);
    float stored_depth = textureLod(sampler2D(depth, nearest_clamp), uv, 0.0).r;
    // Depth is reversed, so 0 is the background.
    if (stored_depth == 0.0) return;

    // `position_at` is relative to the camera.
    float above = position_at(uv, stored_depth).y + view.eye.y - level;
    if (above > 0.0) color.rgb = vec3(luminance(color.rgb));
    color.rgb += LINE_RADIANCE * saturate(1.0 - abs(above) / width);
}
