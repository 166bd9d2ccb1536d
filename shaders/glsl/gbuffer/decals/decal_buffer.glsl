// The decal buffer: all decals over each pixel, premultiplied by their coverage in alpha. The G-buffer cannot blend.
#include "lib/math.glsl"
#include "lib/samplers.glsl"
#include "lib/surface.glsl"

layout(set = 2, binding = 1) uniform texture2D decal_colors;
layout(set = 2, binding = 2) uniform texture2D decal_normals;
// Roughness, metallic and occlusion.
layout(set = 2, binding = 3) uniform texture2D decal_finishes;

// Returns whether there was any.
bool apply_decals(inout Surface surface, ivec2 pixel) {
    vec4 color = texelFetch(decal_colors, pixel, 0), normal = texelFetch(decal_normals, pixel, 0);
    vec3 finish = texelFetch(decal_finishes, pixel, 0).rgb + vec3(surface.roughness, surface.metallic, surface.occlusion) * (1.0 - color.a);
    surface.color = color.rgb + surface.color * (1.0 - color.a);
    surface.normal = normalize_or(normal.xyz + surface.normal * (1.0 - normal.a), surface.normal);
    surface.roughness = finish.x;
    surface.metallic = finish.y;
    surface.occlusion = finish.z;
    return color.a > 0.0;
}
