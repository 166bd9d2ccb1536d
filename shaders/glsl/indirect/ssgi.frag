#version 460
// The light of the surfaces that hide each point's sky, and in alpha the share of the sky that they stand for.
// Each one that raises the horizon fills the strip that it newly hides. Mayaux, "Horizon-Based Indirect Lighting", 2018.
const int STEPS = 8;
const float WIDEST = 0.8, DEEPEST = 3.0;
#include "horizons.glsl"

layout(set = 2, binding = 0) uniform texture2D draft;
layout(location = 0) out vec4 bounced;

// So few samples cannot average a bright speck away, so stored radiance is cut to this. A smooth surface is cut
// further, down to white, since its highlights shine only toward the eye.
const float BRIGHTEST_SOURCE = 8.0;

void main() {
    bounced = vec4(0.0);
    if (!has_surroundings(ivec2(gl_FragCoord) * stride)) return;
    HorizonSlice slice = slice_here();
    float whole = 1e-6;
    for (int side = 0; side < 2 * SLICES; side++) {
        turn(slice, side);
        float horizon = slice.lowest, open = open_above(slice, horizon).w;
        whole += open;
        for (int i = 0; i < STEPS; i++) {
            Occluder occluder = occluder_at(slice, i);
            horizon = max(horizon, occluder.horizon);
            float under = min(open, open_above(slice, clamp(occluder.foot, slice.lowest, horizon)).w);
            open = open_above(slice, horizon).w;
            float strip = max(under - open, 0.0);
            vec3 radiance = texelFetch(draft, occluder.pixel, 0).rgb;
            float roughness = unpack_extra(words_at(occluder.pixel).x);
            radiance /= max(largest(radiance) / max(BRIGHTEST_SOURCE * square(roughness), 1.0), 1.0);
            // The far side of a thing is not in the picture.
            if (dot(geometric_normal_at(occluder.pixel), occluder.direction) < FACET) bounced += vec4(radiance, 1.0) * strip;
        }
    }
    bounced /= whole;
}
