#version 460
// Lens flare halo: a ring around each bright spot, with dispersion that puts red outermost.
#include "post/taps.glsl"

layout(set = 2, binding = 0) uniform texture2D iris;
layout(location = 0) out vec4 ring;

// As fractions of the screen's height.
const vec3 RADII = vec3(0.34, 0.31, 0.28);
const int TAPS = 40;

void main() {
    vec2 size = vec2(textureSize(iris, 0));
    ring = vec4(0.0);
    for (int i = 0; i < TAPS; i++) {
        float angle = 2.0 * PI * float(i) / float(TAPS);
        for (int color = 0; color < 3; color++) {
            vec2 pixel = gl_FragCoord.xy + RADII[color] * size.y * vec2(cos(angle), sin(angle));
            if (pixel == clamp(pixel, vec2(0.0), size)) ring[color] += tap(iris, pixel)[color] / float(TAPS);
        }
    }
}
