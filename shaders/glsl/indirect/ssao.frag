#version 460
// How much of each point's sky is hidden, weighted by the cosine: the mean of its directions, and its share.
const int STEPS = 5;
const float WIDEST = 0.3, DEEPEST = 2.0;
#include "horizons.glsl"

layout(location = 0) out vec4 hidden;

void main() {
    hidden = vec4(0.0);
    if (!has_surroundings(ivec2(gl_FragCoord) * stride)) return;
    HorizonSlice slice = slice_here();
    float whole = 1e-6;
    for (int side = 0; side < 2 * SLICES; side++) {
        turn(slice, side);
        // The sky shows above the highest occluder, and again under the lowest if that one floats.
        float horizon = slice.lowest, foot = 1.0;
        for (int i = 0; i < STEPS; i++) {
            Occluder occluder = occluder_at(slice, i);
            horizon = max(horizon, occluder.horizon);
            if (occluder.horizon > slice.lowest) foot = min(foot, occluder.foot);
        }
        vec4 open = open_above(slice, slice.lowest);
        hidden += open_above(slice, clamp(foot, slice.lowest, horizon)) - open_above(slice, horizon);
        whole += open.w;
    }
    // Dividing by what these same slices would see unhindered leaves no noise on open ground.
    hidden /= whole;
}
