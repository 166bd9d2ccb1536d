#version 460
// Bloom bright pass and first downsample. The filter preserves each pixel's energy and centroid, so that a moving
// highlight does not flicker.
#include "threshold.glsl"
#include "post/taps.glsl"

// 2 or 4.
layout(constant_id = 0) const uint STRIDE = 2;
layout(push_constant) uniform Push { vec2 cut; };
layout(set = 2, binding = 0) uniform texture2D radiance;
layout(set = 2, binding = 8) uniform Metered { float gain; };
layout(location = 0) out vec4 bright;

vec3 bright_at(float x, float y) {
    return bright_part(finite(tap(radiance, gl_FragCoord.xy * STRIDE + vec2(x, y))).rgb, cut / gain);
}

// Two reads weigh four pixels 1 3 3 1, and three weigh six 3 5 8 8 5 3.
#define TAP_OFFSET (STRIDE == 2 ? 0.75 : 1.875)

vec3 row(float y) {
    vec3 ends = 0.5 * (bright_at(-TAP_OFFSET, y) + bright_at(TAP_OFFSET, y));
    return STRIDE == 2 ? ends : 0.5 * (ends + bright_at(0.0, y));
}

void main() {
    vec3 ends = 0.5 * (row(-TAP_OFFSET) + row(TAP_OFFSET));
    bright = vec4(STRIDE == 2 ? ends : 0.5 * (ends + row(0.0)), 0.0);
}
