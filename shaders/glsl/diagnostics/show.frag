#version 460
// Debug view of one G-buffer channel.
#include "lib/gbuffer.glsl"

const int ALBEDO = 0, NORMAL = 1, ROUGHNESS = 2, METALLIC = 3, OCCLUSION = 4, EMISSIVE = 5, DEPTH = 6;

layout(push_constant) uniform Push {
    int channel;
    float nearest;
    float farthest;
};
layout(location = 0) out vec4 shown;

void main() {
    Surface surface = surface_at(ivec2(gl_FragCoord));
    vec3 value;
    switch (channel) {
    case ALBEDO: value = surface.color; break;
    case NORMAL: value = surface.normal * 0.5 + 0.5; break;
    case ROUGHNESS: value = vec3(surface.roughness); break;
    case METALLIC: value = vec3(surface.metallic); break;
    case OCCLUSION: value = vec3(surface.occlusion); break;
    case EMISSIVE: value = vec3(0.0); break;
    case DEPTH: value = vec3(clamp((farthest - dot(surface.position, view.forward)) / (farthest - nearest), 0.0, 1.0)); break;
    // Multiples of irrational numbers keep neighbors' colors apart.
    default: value = vec3((id_at(ivec2(gl_FragCoord)) & ID_INSTANCE) * uvec3(3518319155, 2882110345, 2360945575) >> 24) / 255.0;
    }
    shown = vec4(value, 1.0);
}
