// Reads the G-buffer. Bindings 24 to 27 of the pass's set are its.
#include "samplers.glsl"
#include "gbuffer.glsl"
#include "view.glsl"

layout(set = 2, binding = 24) uniform texture2D depth;
layout(set = 2, binding = 25) uniform texture2D albedo;
layout(set = 2, binding = 26) uniform utexture2D normals;
layout(set = 2, binding = 27) uniform utexture2D ids;

float depth_at(ivec2 pixel) { return texelFetch(depth, pixel, 0).x; }

uint id_at(ivec2 pixel) { return texelFetch(ids, pixel, 0).x; }

vec3 geometric_normal_at(ivec2 pixel) { return unpack_normal(texelFetch(normals, pixel, 0).y); }

vec3 position_at(ivec2 pixel) { return position_at((vec2(pixel) + 0.5) / view.size, depth_at(pixel)); }

Surface surface_at(ivec2 pixel) {
    vec4 color = texelFetch(albedo, pixel, 0);
    uvec2 words = texelFetch(normals, pixel, 0).xy;
    Surface surface;
    surface.position = position_at(pixel);
    surface.normal = unpack_normal(words.x);
    surface.geometric_normal = unpack_normal(words.y);
    surface.color = color.rgb;
    surface.alpha = 1.0;
    surface.roughness = unpack_extra(words.x);
    surface.metallic = unpack_extra(words.y);
    surface.occlusion = color.a;
    surface.shading = id_at(pixel) >> ID_SHADING_SHIFT;
    surface.material_slot = ~0u;
    return surface;
}
