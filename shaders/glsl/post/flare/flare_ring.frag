#version 460
// A ring round each bright spot. Light is bent by its wavelength, so red lies outermost.
#include "post/taps.glsl"

layout(set = 2, binding = 0) uniform texture2D iris;
layout(location = 0) out vec4 ring;

// As shares of the picture's height.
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
