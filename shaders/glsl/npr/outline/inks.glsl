// Each material's outline style (ink). It takes bindings 19 to 21 of the pass's set.

const uint INK_NONE = 0;
const uint INK_EDGES = 1;
const uint INK_HULL = 2;
const uint INK_WIRE = 3;

struct Ink {
    vec4 color;
    // In this view's pixels.
    float width;
    // A hull is pushed out by the sum of a length in the world and a fraction of the screen's height.
    float thickness;
    float screen_thickness;
    float tint;
    uint method;
    // One over the distance at which lines have thinned to nothing.
    float fade;
};

layout(set = 2, binding = 19) uniform SceneInk { Ink ink; } scene_ink;
layout(set = 2, binding = 20) readonly buffer Inks { Ink inks[]; };
layout(set = 2, binding = 21) readonly buffer InkRows { uint ink_rows[]; };

Ink ink_of_material(uint slot) { return inks[ink_rows[min(slot, ink_rows.length() - 1)]]; }

float width_at(Ink ink, float away) { return ink.width * clamp(2.0 - 2.0 * away * ink.fade, 0.0, 1.0); }

// Premultiplied.
vec4 color_on(Ink ink, vec3 surface_color) {
    return vec4(ink.color.rgb * mix(vec3(1.0), surface_color, ink.tint), 1.0) * ink.color.a;
}
