// The shadow maps of the sun and the lamps. `light_loop.glsl` applies them by itself.
#include "shadows/cascades.glsl"
#include "shadows/lamp_shadows.glsl"
#pragma lavis_input(shadows: ShadowMaps = sun_mask, lamp_masks)

// A host's screen-space visibility, which takes the place of the maps on the G-buffer's surfaces.
layout(set = 0, binding = 11) uniform texture2D sun_mask;
layout(set = 0, binding = 12) uniform texture2DArray lamp_masks;

// The fraction of the sun that reaches a point, by its shadow maps. In the air, `normal` is 0.
float sun_shadow(vec3 position, vec3 normal) { return sun_shadow(position, normal, CRISP_SHADOW); }
