#version 460
// DoF autofocus, and the thin lens parameters for `circle_of_confusion.glsl`.
#include "lib/samplers.glsl"
#include "post/disc.glsl"

layout(local_size_x = 1) in;

layout(constant_id = 0) const bool IS_AUTO = false;
layout(push_constant) uniform Push {
    vec2 point;
    // The depth to focus on, unless it is found at `point`.
    float fixed_depth;
    // The fraction of the way there that this frame goes.
    float pull;
    // From the last frame's depths to this one's, whose near plane may have moved.
    float carry;
    // The depth of what lies one focal length away.
    float focal_depth;
    // The circle's radius in pixels for each unit of depth, with the lens set to infinity.
    float aperture;
    float max_radius;
};
layout(set = 2, binding = 0) uniform texture2D depth;
layout(set = 2, binding = 1) buffer Focusing {
    float radius_at_infinity;
    float radius_per_depth;
    float max_radius;
    float depth;
} focusing;

// The spot that is measured, as a fraction of the screen's height.
const float SPOT = 0.01;
const uint SPOT_TAPS = 16;

// The nearest thing in the spot, so that a thin subject wins over what is behind it.
float measured_depth() {
    vec2 size = vec2(textureSize(depth, 0));
    float nearest = 0.0;
    for (uint i = 0; i < SPOT_TAPS; i++) {
        vec2 pixel = clamp(point * size + disc_point(i, SPOT_TAPS) * SPOT * size.y, vec2(0.0), size - 1.0);
        nearest = max(nearest, texelFetch(depth, ivec2(pixel), 0).x);
    }
    return nearest;
}

void main() {
    // Nearer than two focal lengths, the subject would be larger than life on the film.
    float wanted = min(IS_AUTO ? measured_depth() : fixed_depth, 0.5 * focal_depth);
    float sharp = pull < 1.0 ? mix(focusing.depth * carry, wanted, pull) : wanted;
    // The circle is A f |d - s| / (d (s - f)) wide: Potmesil and Chakravarty, 1981.
    float slope = aperture / (1.0 - sharp / focal_depth);
    focusing.radius_at_infinity = slope * sharp;
    focusing.radius_per_depth = -slope;
    focusing.max_radius = max_radius;
    focusing.depth = sharp;
}
