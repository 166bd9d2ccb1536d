#version 460
// Radial blur, which grows toward the screen's edges.
#include "line_taps.glsl"

layout(push_constant) uniform Push {
    // The streak's length in the corners, as a fraction of the distance from the middle.
    float streak;
    // The fraction of the way to the corners that stays sharp.
    float clear;
};
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 blurred;

const float MAX_TAPS = 16.0;

void main() {
    float outward = saturate((length(uv - 0.5) * sqrt(2.0) - clear) / max(1.0 - clear, 1e-3));
    vec2 half_line = 0.5 * streak * outward * (uv - 0.5) * vec2(textureSize(radiance, 0));
    blurred = mean_along(half_line, clamp(ceil(2.0 * length(half_line)), 1.0, MAX_TAPS));
}
