// Shadow maps for punctual lights (lamps), as many as the budget allows.
//
// Each has one layer of the atlas, three tiles wide and two high. A point light has a tile for each side of a
// cube; a spot or a directional light has one map of two tiles by two.
#include "pcf.glsl"
#pragma lavis_input(shadows: ShadowMaps = lamp_atlas, lamp_tints, lamp_shadows, lamp_layers)

const uint NO_SHADOW = 0xffffffff;
// From here on, a lamp's layer is one of the host's masks.
const uint FIRST_MASK_LAYER = 32;
const uint SHADOW_CUBE = 0;
const uint SHADOW_CONE = 1;
const uint SHADOW_PARALLEL = 2;

struct LampShadow {
    // Relative to the view's eye.
    vec3 position;
    uint shape;
    vec3 back;
    // Half of what a map sees: at distance 1, or for parallel rays at any distance.
    float half_extent;
    vec3 up;
    float near;
    // The lamp's own; for parallel rays, the tangent of its angular radius.
    float radius;
    float max_penumbra;
    float noise_offset;
    uint lamp;
};

layout(set = 0, binding = 16) uniform texture2DArray lamp_atlas;
layout(set = 0, binding = 27) uniform texture2DArray lamp_tints;
// By layer.
layout(set = 0, binding = 17) readonly buffer LampShadows { LampShadow lamp_shadows[]; };
// By lamp. They lie in the same buffer, after FIRST_MASK_LAYER rows, so that the two can share a binding.
layout(set = 0, binding = 18) readonly buffer LampLayers { layout(offset = 2048) uint lamp_layers[]; };

uint shadow_layer_of(uint lamp) { return (SHADOW_FLAGS & (SHADOWS_OF_LAMPS | SHADOWS_LAMP_MASKS)) != 0 ? lamp_layers[lamp] : NO_SHADOW; }

float shadow_in_layer(uint layer, vec3 position, vec3 normal, ShadowFilter filtering, out vec3 tint) {
    tint = vec3(1.0);
    LampShadow lamp = lamp_shadows[layer];
    bool is_cube = lamp.shape == SHADOW_CUBE, is_parallel = lamp.shape == SHADOW_PARALLEL;
    float side = textureSize(lamp_atlas, 0).y * (is_cube ? 0.5 : 1.0), focal = 0.5 * side / lamp.half_extent;
    vec3 offset = position - lamp.position;

    vec2 corner = vec2(0.0);
    if (is_cube) {
        vec3 size = abs(offset), axis = size.x >= max(size.y, size.z) ? vec3(1.0, 0.0, 0.0) : vec3(0.0, size.y >= size.z, size.y < size.z);
        bool is_negative = dot(axis, offset) < 0.0;
        lamp.back = is_negative ? axis : -axis;
        lamp.up = axis.yzx;
        corner = vec2(axis.y + 2.0 * axis.z, is_negative) * side;
    }
    float texel = (is_parallel ? 1.0 : -dot(offset, lamp.back)) / focal;
    offset += normal_offset(normal, lamp.back) * texel;
    mat3 axes = mat3(cross(lamp.up, lamp.back), -lamp.up, lamp.back);
    vec3 point = offset * axes, facing = normal * axes;
    float nearness = is_parallel ? 1.0 : 1.0 / max(-point.z, lamp.near);
    vec2 from_middle = point.xy * nearness * focal;
    // There is no caster outside the map, or no light.
    if (max(abs(from_middle.x), abs(from_middle.y)) > 0.5 * side - lamp.max_penumbra - PCF_SUPPORT) return 1.0;

    ShadowLookup at;
    at.texel = corner + 0.5 * side + from_middle;
    at.layer = layer;
    at.depth = is_parallel ? saturate(point.z * focal / side + 0.5) : lamp.near * nearness;
    // Reversed depth is linear across a plane's image, and so is a penumbra's width in it.
    at.slope = facing.xy * (is_parallel ? -1.0 / (max(facing.z, 0.05) * side) : lamp.near / (focal * min(dot(facing, point), -0.05 / nearness)));
    at.spread = lamp.radius * (is_parallel ? side : focal / lamp.near);
    // Casters are looked for from a quarter of the way out.
    at.max_radius = min(at.spread * (is_parallel ? 1.0 - at.depth : 3.0 * at.depth), lamp.max_penumbra);
    filtering.noise += lamp.noise_offset;
    tint = shadow_tint(lamp_tints, textureSize(lamp_atlas, 0).xy, at);
    return filter_shadow(lamp_atlas, at, filtering);
}
