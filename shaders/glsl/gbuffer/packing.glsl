// The G-buffer's layout: one texel of four words, so that a surface is one write and one read. With depth, 20 bytes.
//   x  shading normal (12 + 12 bits); roughness
//   y  geometric normal; metallic
//   z  the color's square root (9 + 10 + 9 bits), from which 8 bits of sRGB come back exactly; half of occlusion
//   w  the id: the instance's index plus one, 0 for no surface, or all ones for no instance; flags; the other half of occlusion; the shading model
#include "lib/math.glsl"
#include "lib/detail/octahedral.glsl"
#include "lib/surface.glsl"
#include "lib/detail/instance_row.glsl"

const uint ID_INSTANCE = 0xffffff;
const uint ID_MIRROR = 1u << 24;
const uint ID_NO_INK = 1u << 25;
const uint ID_SHADING_SHIFT = 30;

// An even number of steps puts the axes exactly on the grid.
const float NORMAL_STEPS = 2047.0;
const uvec3 COLOR_STEPS = uvec3(511, 1023, 511), COLOR_SHIFTS = uvec3(0, 9, 19);

// Through a signed integer, which a processor converts to in one step.
uint to_byte(float value) { return int(saturate(value) * 255.0 + 0.5); }

uint pack_normal(vec3 normal, float extra) {
    ivec2 steps = ivec2(to_octahedral(normal) * NORMAL_STEPS + NORMAL_STEPS + 0.5);
    return steps.x | steps.y << 12 | to_byte(extra) << 24;
}

uvec4 pack_surface(Surface surface, uint id) {
    uvec3 color = ivec3(sqrt(saturate(surface.color)) * COLOR_STEPS + 0.5) << COLOR_SHIFTS;
    uint occlusion = to_byte(surface.occlusion);
    return uvec4(
        pack_normal(surface.normal, surface.roughness),
        pack_normal(surface.geometric_normal, surface.metallic),
        color.r | color.g | color.b | occlusion >> 4 << 28,
        id | (occlusion & 15) << 26 | surface.shading << ID_SHADING_SHIFT);
}

// Outlines need the geometric normal and the id, so a G-buffer of their own has two words. Tinted and painted ones add
// the color, and the factors on the line's color and width.
uvec4 pack_for_ink(uvec4 words, vec4 paint) { return uvec4(words.ywz, packUnorm4x8(sqrt(paint))); }

vec4 unpack_paint(uint word) { return unpackUnorm4x8(word) * unpackUnorm4x8(word); }

uint pack_instance(uint instance) { return instance == NO_INSTANCE ? ID_INSTANCE : instance + 1; }

uint unpack_instance(uint id) { return (id & ID_INSTANCE) == ID_INSTANCE ? NO_INSTANCE : (id & ID_INSTANCE) - 1; }

vec3 unpack_normal(uint word) { return from_octahedral(vec2(ivec2(word, word >> 12) & 0xfff) / NORMAL_STEPS - 1.0); }

float unpack_extra(uint word) { return int(word >> 24) / 255.0; }

vec3 unpack_color(uint word) {
    vec3 root = ivec3(uvec3(word) >> COLOR_SHIFTS & COLOR_STEPS) / vec3(COLOR_STEPS);
    return root * root;
}

float unpack_occlusion(uvec4 words) { return int(words.z >> 28 << 4 | words.w >> 26 & 15) / 255.0; }
