// Writes a material's surface into the G-buffer.
#include "fragment_point.glsl"
#include "packing.glsl"

layout(constant_id = 0) const bool IS_FOR_INK = false;
layout(location = 0) out uvec4 words;

void main() {
    SurfacePoint point = fragment_point();
    Surface surface = evaluate_material(point);
    if (is_cut_out(point, surface.alpha)) discard;
    words = pack_surface(surface, (point.instance + 1) | (HAS_FEATURE(point, FEATURE_MIRROR) ? ID_MIRROR : 0));
    if (IS_FOR_INK) words = pack_for_ink(words);
}
