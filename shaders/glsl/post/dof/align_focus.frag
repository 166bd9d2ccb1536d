#version 460
// Accumulated DoF: shifts an aperture sample's image so that the focal plane stays in place.
#include "circle_of_confusion.glsl"

// How far the eye's offset has moved a point, in pixels for each unit of its depth.
layout(push_constant) uniform Push { vec2 parallax; };
layout(set = 2, binding = 0) uniform texture2D radiance;
layout(location = 0) out vec4 aligned;

void main() {
    vec2 pixel = clamp(gl_FragCoord.xy - parallax * focused.depth, vec2(0.0), vec2(textureSize(radiance, 0) - 1));
    aligned = texelFetch(radiance, ivec2(pixel), 0);
}
