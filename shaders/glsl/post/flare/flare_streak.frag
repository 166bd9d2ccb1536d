#version 460
// Anamorphic lens flare. Each pass steps farther than the last, and together they fade exponentially:
// Kawase's streak filter, 2003.
#include "post/taps.glsl"

layout(push_constant) uniform Push {
    // Both in texels: between taps, and to fade to 1/e.
    float spacing;
    float fading;
};
layout(set = 2, binding = 0) uniform texture2D bright;
layout(location = 0) out vec4 streak;

void main() {
    streak = vec4(0.0);
    float total = 0.0;
    for (int i = -3; i <= 3; i++) {
        float along = float(i) * spacing, weight = exp(-abs(along) / fading) * (1.0 - abs(float(i)) / 4.0);
        streak += weight * tap(bright, gl_FragCoord.xy + vec2(along, 0.0));
        total += weight;
    }
    streak /= total;
}
