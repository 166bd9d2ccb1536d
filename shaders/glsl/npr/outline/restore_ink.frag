#version 460
// Lays outlines over the picture after TAA, which would blur them.
#include "ink_in_fog.glsl"

layout(constant_id = 0) const bool WAS_LIFTED = false;
layout(constant_id = 1) const bool HIDES_BORDERS = false;
// Half a line's width and a pixel, in uv.
layout(push_constant) uniform Push { vec2 reach; };
layout(set = 2, binding = 2) uniform texture2D picture;
layout(set = 2, binding = 3) uniform texture2D lifted;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 radiance;

void main() {
    vec4 ink = layer_at(uv);
    if (WAS_LIFTED) ink *= textureLod(sampler2D(lifted, linear_clamp), uv, 0.0).x;
    if (FOG_KIND != FOG_NONE && ink.a > 0.0) {
        // Half of a silhouette's line lies over what is behind it, but is as near as the rest.
        float nearest = depth_under(uv);
        for (int i = 0; i < 4; i++) nearest = max(nearest, depth_under(uv + reach * (2.0 * vec2(i & 1, i >> 1) - 1.0)));
        ink = fogged(ink, uv, nearest);
    }
    vec4 below = texelFetch(picture, ivec2(gl_FragCoord), 0);
    if (HIDES_BORDERS) {
        // A hull starts right at its object's border, where TAA has mixed in the background that the hull hides. That
        // would show as a light fringe, so the picture is read a little farther from the line.
        vec2 pixel = 1.0 / vec2(textureSize(picture, 0));
        vec2 toward = vec2(layer_at(uv + vec2(pixel.x, 0.0)).a - layer_at(uv - vec2(pixel.x, 0.0)).a, layer_at(uv + vec2(0.0, pixel.y)).a - layer_at(uv - vec2(0.0, pixel.y)).a);
        if (toward != vec2(0.0)) below = textureLod(sampler2D(picture, linear_clamp), uv - pixel * toward / max(length(toward), 0.4), 0.0);
    }
    radiance = ink + below * (1.0 - ink.a);
}
