// The G-buffer's layout: with depth, 20 bytes a pixel.
//   albedo   sRGB color; occlusion
//   normals  x: shading normal (12 + 12 bits) and roughness; y: geometric normal and metallic
//   ids      the instance's slot plus one, or 0 for none; flags; the shading model
#include "octahedral.glsl"
#include "surface.glsl"

const uint ID_INSTANCE = 0xffffff;
const uint ID_MIRROR = 1u << 24;
const uint ID_NO_INK = 1u << 25;
const uint ID_SHADING_SHIFT = 30;

// An even number of steps puts the axes exactly on the grid.
const float NORMAL_STEPS = 2047.0;

uint pack_normal(vec3 normal, float extra) {
    uvec2 steps = uvec2(to_octahedral(normal) * NORMAL_STEPS + NORMAL_STEPS + 0.5);
    return steps.x | steps.y << 12 | uint(clamp(extra, 0.0, 1.0) * 255.0 + 0.5) << 24;
}

vec3 unpack_normal(uint word) { return from_octahedral(vec2(uvec2(word, word >> 12) & 0xfff) / NORMAL_STEPS - 1.0); }

float unpack_extra(uint word) { return float(word >> 24) / 255.0; }
