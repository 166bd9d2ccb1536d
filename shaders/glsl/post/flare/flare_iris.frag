#version 460
// Lens flare ghosts: convolves bright spots with the aperture, a hexagon with a brighter rim.
#include "post/disc.glsl"
#include "post/taps.glsl"

// In texels.
layout(push_constant) uniform Push { float radius; };
layout(set = 2, binding = 0) uniform texture2D bright;
layout(location = 0) out vec4 iris;

const uint TAPS = 96;
const float BLADE = PI / 3.0;

void main() {
    iris = vec4(0.0);
    for (uint i = 0; i < TAPS; i++) {
        vec2 point = disc_point(i, TAPS);
        float to_blade = cos(0.5 * BLADE) / cos(mod(atan(point.y, point.x) + 0.2, BLADE) - 0.5 * BLADE);
        iris += tap(bright, gl_FragCoord.xy + point * radius * to_blade) * (0.6 + 0.8 * dot(point, point));
    }
    iris /= float(TAPS);
}
