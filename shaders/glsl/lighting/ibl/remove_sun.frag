#version 460
// Copies a panorama with its sun painted over, since a directional light stands for that.
#include "atlas.glsl"

layout(set = 2, binding = 0) uniform texture2D panorama;
layout(push_constant) uniform Push {
    vec3 direction;
    float cosine;
    vec3 surround;
};
layout(location = 0) out vec4 radiance;

void main() {
    bool is_sun = dot(panorama_direction(gl_FragCoord.xy / textureSize(panorama, 0)), direction) >= cosine;
    radiance = is_sun ? vec4(surround, 1.0) : texelFetch(panorama, ivec2(gl_FragCoord), 0);
}
