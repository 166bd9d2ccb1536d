#version 460
// SSGI: the radiance from each point's occluders, and in alpha the fraction of the hemisphere that they cover.
// Each lights the arc by which it raises the horizon. Mayaux, "Horizon-Based Indirect Lighting", 2018.
const int STEPS = 8;
const float MAX_SCREEN_RADIUS = 0.8, MAX_DISTANCE_RATIO = 3.0;
#include "horizons.glsl"

layout(set = 2, binding = 0) uniform texture2D draft;
layout(location = 0) out vec4 indirect;

// Radiance is clamped to this against fireflies. A smooth surface is clamped further, down to white, since its
// highlights are view-dependent.
const float MAX_RADIANCE = 8.0;

void main() {
    indirect = vec4(0.0);
    if (!receives_indirect(ivec2(gl_FragCoord) * stride)) return;
    HorizonSlice slice = slice_here();
    float total = 1e-6;
    for (int side = 0; side < 2 * SLICES; side++) {
        orient_slice(slice, side);
        float horizon = slice.lowest, open = integrate_arc(slice, horizon).w;
        total += open;
        for (int i = 0; i < STEPS; i++) {
            Occluder occluder = occluder_at(slice, i);
            horizon = max(horizon, occluder.horizon);
            float under = min(open, integrate_arc(slice, clamp(occluder.back_horizon, slice.lowest, horizon)).w);
            open = integrate_arc(slice, horizon).w;
            float strip = max(under - open, 0.0);
            vec3 radiance = texelFetch(draft, occluder.pixel, 0).rgb;
            float roughness = unpack_extra(words_at(occluder.pixel).x);
            radiance /= max(largest(radiance) / max(MAX_RADIANCE * square(roughness), 1.0), 1.0);
            // The screen holds no radiance for an occluder's back.
            if (dot(geometric_normal_at(occluder.pixel), occluder.direction) < ANGLE_BIAS) indirect += vec4(radiance, 1.0) * strip;
        }
    }
    indirect /= total;
}
