// Writes a material's surface into the G-buffer.
#include "fragment_point.glsl"
#include "packing.glsl"

layout(constant_id = 0) const bool IS_FOR_INK = false;
layout(location = 0) out uvec4 words;

// The factors on an outline's color and width.
vec4 ink_paint(SurfacePoint point) {
    vec4 of_vertices = HAS_FEATURE(point, FEATURE_VERTEX_INK) ? point.color / max(instance_tint(point.instance), 1e-6) : vec4(1.0);
    return saturate(of_vertices * vec4(READ_MAP(point, MAP_INK_COLOR).rgb, READ_MAP(point, MAP_INK_WIDTH).g));
}

void main() {
    SurfacePoint point = fragment_point();
    vec4 paint = IS_FOR_INK ? ink_paint(point) : vec4(1.0);
    Surface surface = evaluate_material(point);
    if (is_cut_out(point, surface.alpha)) discard;
    words = pack_surface(surface, (point.instance + 1) | (HAS_FEATURE(point, FEATURE_MIRROR) ? ID_MIRROR : 0));
    if (IS_FOR_INK) words = pack_for_ink(words, paint);
}
