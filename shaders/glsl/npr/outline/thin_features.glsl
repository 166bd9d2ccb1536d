// Fades the outline of what is thinner than the line: a seam, a wire, a far leg. Pixels hit such a feature only here
// and there, and at full strength each hit would be a dash.
#include "inked_surfaces.glsl"

// Whether two pixels show one flat stretch of one object. The thresholds are those of `find_edges.glsl`.
bool is_same_surface(ivec2 a, ivec2 b, float max_step, float max_turn, bool minds_objects) {
    uvec2 at_a = ink_words_at(a), at_b = ink_words_at(b);
    uvec2 ids = uvec2(at_a.y, at_b.y) & ID_INSTANCE;
    if (min(ids.x, ids.y) == 0) return ids.x == ids.y;
    vec3 normal = unpack_normal(at_a.x), other = unpack_normal(at_b.x), position = position_at(a);
    float facing = abs(dot(normal, toward_eye(position)));
    float reach = view.is_orthographic != 0 ? 2.0 * view.half_extent.y : dot(position, view.forward);
    return (ids.x == ids.y || !minds_objects) && 2.0 - 2.0 * dot(normal, other) < max_turn &&
           abs(dot(position_at(b) - position, normal)) * max(facing, MAX_GRAZING) < max_step * reach * facing;
}

// 0 where the edge between `pixel` and `pixel + across` is that of something a third of a line thick, or one pixel,
// and 1 where it is thicker than a line.
float feature_strength(ivec2 pixel, ivec2 across, float width, float max_step, float max_turn, bool minds_objects) {
    const int PROBES = 3;
    ivec2 last = ivec2(view.size) - 1;
    // The tip of a sliver, on either side of the edge, is thin the other way.
    ivec2 aside = across.yx * max(int(width / PROBES + 0.5), 1);
    bool is_crossed = !is_same_surface(pixel, clamp(pixel + across, ivec2(0), last), max_step, max_turn, minds_objects);
    for (int tip = 0; tip < 2 && is_crossed; tip++) {
        ivec2 outside = clamp(pixel + across * (1 - tip), ivec2(0), last);
        bool is_tip = true;
        // A corner is narrow at its tip too, but not farther in.
        for (int i = 0; i < 4 && is_tip; i++) {
            ivec2 flank = pixel + across * tip + (2 * (i & 1) - 1) * aside + (i >> 1) * (2 * tip - 1) * 3 * aside.yx;
            is_tip = is_same_surface(outside, clamp(flank, ivec2(0), last), max_step, max_turn, minds_objects);
        }
        if (is_tip) return 0.0;
    }
    float strength = 0.0;
    for (int probe = 1; probe <= PROBES; probe++) {
        int reach = max(int(width * probe / PROBES + 0.5), probe);
        ivec2 behind = clamp(pixel - across * reach, ivec2(0), last), beyond = clamp(pixel + across * (reach + 1), ivec2(0), last);
        // Once it has fitted between two probes, farther ones only find its neighbors.
        if (is_same_surface(behind, beyond, max_step, max_turn, minds_objects)) break;
        strength += 1.0 / PROBES;
    }
    // The first step is small, since a seam between one pixel and two thick takes it and leaves it by turns.
    return strength * strength * (0.85 + 0.15 * strength);
}
