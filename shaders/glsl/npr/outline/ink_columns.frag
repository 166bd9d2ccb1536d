#version 460
// Edge-detected outlines: the distance transform's last pass, which also draws the line.
#include "distance_transform.glsl"
#include "inked_surfaces.glsl"
#include "seed.glsl"

layout(constant_id = 0) const bool FOLLOWS_ROWS = false;
layout(constant_id = 1) const bool HAS_BRUSH = false;
layout(constant_id = 3) const bool IS_TINTED = false;
layout(set = 2, binding = 2) uniform texture2D seeds;
layout(set = 2, binding = 3) uniform texture2D cells;
layout(location = 0) out vec4 ink;

vec4 ink_on(ivec2 pixel, float width_factor) {
    vec3 disc = deepest_disc(pixel, width_factor, FOLLOWS_ROWS);
    if (disc.z == 0.0) return vec4(0.0);
    vec4 color = color_on(scene_ink.ink, vec3(1.0));
    if (HAS_OWN_INKS || IS_TINTED || IS_PAINTED) {
        ivec2 seed = pixel + ivec2(disc.xy), owner = seed + unpack_owner(texelFetch(seeds, seed, 0).y);
        color = color_on(ink_at(ink_words_at(owner).y), IS_TINTED ? unpack_color(words_at(owner).z) : vec3(1.0));
        color.rgb *= paint_at(owner).rgb;
    }
    return color * min(disc.z * width_factor - length(disc.xy), 1.0);
}

void main() {
    // Lines that do not wobble stay within half a cell of their seeds.
    if (!HAS_BRUSH && textureLod(sampler2D(cells, linear_clamp), gl_FragCoord.xy * crowding_scale, 0.0).x <= 0.0) discard;
    vec4 around = crowding_here();
    if (around.x <= 0.0) discard;
    // A wobble falls between pixels.
    ink = vec4(0.0);
    for (int i = 0; i < (HAS_BRUSH ? 4 : 1); i++) {
        vec2 shift = floor(around.zw) + vec2(i & 1, i >> 1), weights = 1.0 - abs(around.zw - shift);
        ink += weights.x * weights.y * ink_on(ivec2(gl_FragCoord) + ivec2(shift), around.y);
    }
    if (ink.a <= 0.0) discard;
}
