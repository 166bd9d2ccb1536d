#version 460
// Writes an infinite, perfect mirror into the G-buffer.
#include "gbuffer/packing.glsl"
#include "plane.glsl"

layout(location = 0) out uvec4 words;

void main() {
    Surface mirror;
    mirror.normal = mirror.geometric_normal = plane.equation.xyz;
    mirror.color = vec3(1.0);
    mirror.roughness = 0.0;
    mirror.metallic = mirror.occlusion = 1.0;
    mirror.shading = SHADING_UNLIT;
    words = pack_surface(mirror, ID_INSTANCE | ID_MIRROR | ID_NO_INK);
}
