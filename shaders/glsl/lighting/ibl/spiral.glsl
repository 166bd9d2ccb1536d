// Fibonacci spiral sampling of a spherical cap.
#include "lib/math.glsl"

const float GOLDEN_ANGLE = 2.39996323;

// The direction at that height over the XY plane, on a Fibonacci spiral.
vec3 on_spiral(uint index, float z) {
    float angle = float(index) * GOLDEN_ANGLE;
    return vec3(vec2(cos(angle), sin(angle)) * sqrt(saturate(1.0 - z * z)), z);
}
