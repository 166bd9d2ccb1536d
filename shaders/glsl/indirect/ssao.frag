#version 460
// SSAO by GTAO. Writes the mean occluded direction (for bent normals) and the cosine-weighted occlusion.
#include "horizons.glsl"

layout(location = 0) out vec4 occlusion;

void main() {
    occlusion = vec4(0.0);
    if (!receives_ssao(ivec2(gl_FragCoord) * stride)) return;
    HorizonSlice slice = slice_here();
    float total = 1e-6;
    for (int side = 0; side < 2 * SLICES; side++) {
        orient_slice(slice, side);
        // The sky is visible above the highest occluder, and below the lowest if that one floats.
        float horizon = slice.lowest, back_horizon = 1.0;
        for (int i = 0; i < STEPS; i++) {
            Occluder occluder = occluder_at(slice, i);
            horizon = max(horizon, occluder.horizon);
            if (occluder.horizon > slice.lowest) back_horizon = min(back_horizon, occluder.back_horizon);
        }
        vec4 open = integrate_arc(slice, slice.lowest);
        occlusion += integrate_arc(slice, clamp(back_horizon, slice.lowest, horizon)) - integrate_arc(slice, horizon);
        total += open.w;
    }
    // Normalizing by the same slices, unoccluded, leaves no noise on open ground.
    occlusion /= total;
}
