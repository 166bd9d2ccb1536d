// Filtered reads by pixel, which stay aligned whatever the sizes of two images.
#include "lib/math.glsl"
#include "lib/samplers.glsl"

#define tap(image, pixel) textureLod(sampler2D(image, linear_clamp), (pixel) / vec2(textureSize(image, 0)), 0.0)

// The mean of four reads, each `offset` from `pixel` along both axes.
#define four_taps(image, pixel, offset) \
    (0.25 * (tap(image, (pixel) - (offset)) + tap(image, (pixel) + (offset)) \
        + tap(image, (pixel) + vec2(-(offset), offset)) + tap(image, (pixel) + vec2(offset, -(offset)))))

// Zero for a NaN or an infinity, so that filters do not spread it.
vec4 finite(vec4 color) { return dot(abs(color), vec4(1.0)) < 4.0 * BRIGHTEST ? color : vec4(0.0); }
