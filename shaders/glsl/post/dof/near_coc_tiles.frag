#version 460
// DoF tile max: the largest near-field circle of confusion (CoC) that touches each tile.
#include "lib/samplers.glsl"

// A tile's side in pixels, and how many tiles the widest circle spans.
layout(push_constant) uniform Push {
    float tile;
    int span;
};
layout(set = 2, binding = 0) uniform texture2D near;
layout(set = 2, binding = 1) uniform texture2D extra;
layout(location = 0) out float max_radius;

void main() {
    max_radius = 0.0;
    for (int y = -span; y <= span; y++) {
        for (int x = -span; x <= span; x++) {
            ivec2 other = clamp(ivec2(gl_FragCoord) + ivec2(x, y), ivec2(0), textureSize(near, 0) - 1);
            float radius = texelFetch(extra, other, 0).x / max(texelFetch(near, other, 0).a, 1e-6);
            // Half a tile more than the gap between the two, because the result is interpolated.
            if (radius >= tile * length(max(abs(vec2(x, y)) - 1.5, 0.0))) max_radius = max(max_radius, radius);
        }
    }
}
