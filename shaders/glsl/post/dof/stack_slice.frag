#version 460
// Sprite DoF: composites one depth slice over those behind it.
#include "post/disc.glsl"
#include "post/taps.glsl"

// The radius of the slice's widest circles.
layout(push_constant) uniform Push { float radius; };
layout(set = 2, binding = 0) uniform texture2D discs;
layout(set = 2, binding = 1) uniform texture2D behind;
layout(location = 0) out vec4 stacked;

const uint FILL_TAPS = 24;
// A sharp pixel's disc weighs this much, and must hide what is behind it.
const float OPAQUE = 0.95;

void main() {
    vec4 front = texelFetch(discs, ivec2(gl_FragCoord), 0), back = texelFetch(behind, ivec2(gl_FragCoord), 0);
    if (front.a > 0.0 && front.a < OPAQUE && back.a < OPAQUE) {
        // A wide aperture sees behind the slice's edge, where the image has no data. Fill it from neighbors.
        for (uint i = 0; i < FILL_TAPS; i++) {
            ivec2 pixel = ivec2(gl_FragCoord.xy + (radius + 1.0) * disc_point(i, FILL_TAPS));
            back += 1e-3 * texelFetch(behind, clamp(pixel, ivec2(0), textureSize(behind, 0) - 1), 0);
        }
        back /= max(back.a, 1e-4);
    }
    front /= max(front.a, OPAQUE);
    stacked = front + (1.0 - front.a) * back;
}
