// The circle of confusion. Depth is the inverse of distance, so the radius is linear in it.
#include "lib/samplers.glsl"

layout(set = 2, binding = 16) uniform Focused {
    // In pixels.
    float radius_at_infinity;
    float radius_per_depth;
    float max_radius;
    // The depth of the plane in focus.
    float depth;
} focused;
layout(set = 2, binding = 17) uniform texture2D depth;

// In pixels: positive behind the plane in focus, negative before it.
float circle_at(ivec2 pixel) {
    float radius = focused.radius_at_infinity + focused.radius_per_depth * texelFetch(depth, pixel, 0).x;
    return clamp(radius, -focused.max_radius, focused.max_radius);
}
