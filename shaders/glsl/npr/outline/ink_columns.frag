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

void main() {
    // Lines that do not wobble stay within half a cell of their seeds.
    if (!HAS_BRUSH && textureLod(sampler2D(cells, linear_clamp), gl_FragCoord.xy * crowding_scale, 0.0).x <= 0.0) discard;
    vec4 around = crowding_here();
    if (around.x <= 0.0) discard;
    vec2 shift = round(around.zw), between = around.zw - shift;
    ivec2 pixel = ivec2(gl_FragCoord) + ivec2(shift);
    vec3 disc = deepest_disc(pixel, between, around.y, FOLLOWS_ROWS);
    if (disc.z == 0.0) discard;
    vec4 color = color_on(scene_ink.ink, vec3(1.0));
    if (HAS_OWN_INKS || IS_TINTED || IS_PAINTED) {
        ivec2 seed = pixel + ivec2(disc.xy), owner = seed + unpack_owner(texelFetch(seeds, seed, 0).y);
        color = color_on(ink_at(ink_words_at(owner).y), IS_TINTED ? unpack_color(words_at(owner).z) : vec3(1.0));
        color.rgb *= paint_at(owner).rgb;
    }
    ink = color * min(disc.z * around.y - distance(disc.xy, between), 1.0);
}
