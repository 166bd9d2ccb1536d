#version 460
// A map's lines of equal height, drawn over the surfaces.
#extension GL_EXT_samplerless_texture_functions : require
#include "lib/view.glsl"

layout(set = 2, binding = 0) uniform texture2D depth;
layout(push_constant) uniform Contours {
    vec3 color;
    float spacing;
};

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 out_color;

void main() {
    float stored = texelFetch(depth, ivec2(gl_FragCoord.xy), 0).r;
    float level = (position_at(uv, max(stored, 1e-9)).y + view.eye.y) / spacing;
    float steepness = fwidth(level);
    // Lines that crowd closer than a pixel, as at a silhouette, fade out.
    float line = clamp(1.2 - abs(fract(level) - 0.5) / max(steepness, 1e-5), 0.0, 1.0) * smoothstep(0.5, 0.3, steepness);
    out_color = stored > 0.0 ? vec4(color, 1.0) * line : vec4(0.0);
}
