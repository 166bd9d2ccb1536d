// The shadow maps of the sun and the lamps. `light_loop.glsl` applies them by itself.
#include "shadows/cascades.glsl"
#include "shadows/lamp_shadows.glsl"
#pragma lavis_input(shadows: ShadowMaps = sun_mask, lamp_masks, glass_tints)

// A host's screen-space visibility, which takes the place of the maps on the G-buffer's surfaces.
layout(set = 0, binding = 11) uniform texture2D sun_mask;
layout(set = 0, binding = 12) uniform texture2DArray lamp_masks;
// What glass leaves of the sun's light on those surfaces, and in a second layer of the lamps'.
layout(set = 0, binding = 26) uniform texture2DArray glass_tints;

vec3 read_glass_tint(vec2 pixel, float layer) {
    if ((SHADOW_FLAGS & SHADOWS_TINTED) == 0) return vec3(1.0);
    vec2 place = (SHADOW_FLAGS & SHADOWS_TINTS_HALVED) != 0 ? (pixel - 0.5) / 2.0 : pixel;
    return textureLod(sampler2DArray(glass_tints, linear_clamp), vec3(place / textureSize(glass_tints, 0).xy, layer), 0.0).rgb;
}

// The fraction of the sun that reaches a point, by its shadow maps. In the air, `normal` is 0.
float sun_shadow(vec3 position, vec3 normal) { return sun_shadow(position, normal, CRISP_SHADOW); }
