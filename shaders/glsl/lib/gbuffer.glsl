// Reads the G-buffer: the opaque surface under each pixel. How it is packed may change; these functions stay.
#include "gbuffer/packing.glsl"
#include "samplers.glsl"
#include "view.glsl"
#pragma lavis_input(gbuffer: GBuffer = gbuffer_depth, gbuffer_surfaces)

layout(set = 1, binding = 3) uniform texture2D gbuffer_depth;
layout(set = 1, binding = 4) uniform utexture2D gbuffer_surfaces;

// Reversed: 1 is near, and 0 means that the pixel holds no surface.
float depth_at(ivec2 pixel) { return texelFetch(gbuffer_depth, pixel, 0).x; }

uvec4 words_at(ivec2 pixel) { return texelFetch(gbuffer_surfaces, pixel, 0); }

uint id_at(ivec2 pixel) { return words_at(pixel).w; }

// NO_INSTANCE for the sky, water, the endless mirror, and what a host wrote with no instance.
uint instance_at(ivec2 pixel) { return unpack_instance(id_at(pixel)); }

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
