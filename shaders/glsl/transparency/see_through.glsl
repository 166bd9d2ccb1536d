// How much of a pixel a blended surface or glass covers, leaving out what the G-buffer holds of it.
#include "lib/material.glsl"

float see_through_coverage(SurfacePoint point, Surface surface) {
    if (HAS_FEATURE(point, FEATURE_GLASS)) {
        return is_cut_out(point, surface.alpha) ? 0.0 : HAS_FEATURE(point, FEATURE_BLENDED_GLASS) ? saturate(surface.alpha) : 1.0;
    }
    // A blended surface is alpha tested too, where it may be solid in part. What passes that test is opaque.
    return HAS_FEATURE(point, FEATURE_CUTOUT) && !is_cut_out(point, surface.alpha) ? 0.0 : saturate(surface.alpha);
}
