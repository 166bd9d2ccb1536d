#version 460
// Blends a decal into the decal buffer, which `decal_buffer.glsl` describes.
#include "decal_surface.glsl"

layout(location = 0) out vec4 color;
layout(location = 1) out vec4 normal;
layout(location = 2) out vec4 finish;

void main() {
    SurfacePoint point;
    vec3 emission;
    Surface surface = decal_surface(point, emission);
    color = vec4(saturate(surface.color), 1.0) * surface.alpha;
    normal = vec4(surface.normal, 1.0) * surface.alpha * float(HAS_MAP(point, MAP_NORMAL));
    finish = vec4(surface.roughness, surface.metallic, surface.occlusion, 1.0) * surface.alpha;
}
