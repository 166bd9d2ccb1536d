// Reads the G-buffer. Bindings 26 and 27 of the pass's set are its.
#include "samplers.glsl"
#include "gbuffer/packing.glsl"
#include "view.glsl"

layout(set = 2, binding = 26) uniform texture2D depth;
layout(set = 2, binding = 27) uniform utexture2D surfaces;

float depth_at(ivec2 pixel) { return texelFetch(depth, pixel, 0).x; }

uvec4 words_at(ivec2 pixel) { return texelFetch(surfaces, pixel, 0); }

uint id_at(ivec2 pixel) { return words_at(pixel).w; }

vec3 geometric_normal_at(ivec2 pixel) { return unpack_normal(words_at(pixel).y); }

vec3 position_at(ivec2 pixel) { return position_at((vec2(pixel) + 0.5) / view.size, depth_at(pixel)); }

Surface surface_at(ivec2 pixel) {
    uvec4 words = words_at(pixel);
    Surface surface;
    surface.position = position_at(pixel);
    surface.normal = unpack_normal(words.x);
    surface.geometric_normal = unpack_normal(words.y);
    surface.color = unpack_color(words.z);
    surface.alpha = 1.0;
    surface.roughness = unpack_extra(words.x);
    surface.metallic = unpack_extra(words.y);
    surface.occlusion = unpack_occlusion(words);
    surface.shading = words.w >> ID_SHADING_SHIFT;
    surface.material_slot = ~0u;
    return surface;
}
