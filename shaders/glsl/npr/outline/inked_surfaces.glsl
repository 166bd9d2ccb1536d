// What outlines read of a surface: from the view's G-buffer, or from one that was drawn for them alone.
#include "lib/gbuffer.glsl"
#include "lib/scene.glsl"
#include "inks.glsl"

layout(constant_id = 2) const bool HAS_OWN_INKS = false;
// See `pack_for_ink`.
layout(constant_id = 4) const bool IS_PACKED_FOR_INK = false;
layout(constant_id = 7) const bool IS_PAINTED = false;

// A surface that is seen at a flatter angle than this cosine counts as seen at it.
const float MAX_GRAZING = 0.25;

// The word of the geometric normal, and the id.
uvec2 ink_words_at(ivec2 pixel) { return IS_PACKED_FOR_INK ? words_at(pixel).xy : words_at(pixel).yw; }

// The factors on a line's color and width.
vec4 paint_at(ivec2 pixel) { return IS_PAINTED ? unpack_paint(words_at(pixel).w) : vec4(1.0); }

Ink ink_at(uint id) {
    Ink ink = scene_ink.ink;
    bool is_inked = id != 0 && (id & ID_NO_INK) == 0;
    uint slot = unpack_instance(id);
    if (HAS_OWN_INKS && is_inked && slot < instances.length()) {
        ink = ink_of_material(instances[slot].material);
        is_inked = (instances[slot].flags & INSTANCE_INKED) != 0;
    }
    if (!is_inked) ink.method = INK_NONE;
    return ink;
}
