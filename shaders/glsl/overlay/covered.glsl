// Whether a fragment counts as part of its instance's shape, for picking and highlights.
#include "gbuffer/fragment_point.glsl"

// A cutoff this high marks a blended material, which counts from far lower.
const float BLENDED_CUTOFF = 0.997, MIN_BLENDED_ALPHA = 0.05;

bool is_covered(SurfacePoint point) {
    float cutoff = MATERIAL_AT(point).alpha_cutoff;
    return material_base_color(point).a >= (cutoff > BLENDED_CUTOFF && cutoff < 1.0 ? MIN_BLENDED_ALPHA : cutoff);
}
