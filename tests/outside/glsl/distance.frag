#version 460
// Paints each surface with its distance, through one of Lavis's includes.
#include "common/samplers.glsl"
#include "common/view.glsl"

layout(set = 2, binding = 0) uniform texture2D depth;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 radiance;

void main() { radiance = vec4(vec3(dot(position_at(uv, texelFetch(depth, ivec2(gl_FragCoord), 0).x), view.forward)), 1.0); }
