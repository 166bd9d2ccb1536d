#version 460
#include "common/view.glsl"
#include "environment.glsl"

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 radiance;

void main() { radiance = vec4(storable(environment_radiance(ray_at(uv)) * view.exposure), 1.0); }
