#version 460
// One part of the G-buffer as a plain image, for code that cannot include `lib/gbuffer.glsl`.
#include "lib/gbuffer.glsl"

layout(constant_id = 0) const uint PART = 0;
layout(location = 0) out vec4 unpacked;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord);
    Surface surface = surface_at(pixel);
    vec3 parts[] = { surface.normal, surface.color, vec3(surface.occlusion, surface.roughness, surface.metallic) };
    unpacked = depth_at(pixel) > 0.0 ? vec4(parts[PART], 1.0) : vec4(0.0);
}
