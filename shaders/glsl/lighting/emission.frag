#version 460
#include "lib/material.glsl"

layout(location = 0) out vec4 radiance;

void main() { radiance = vec4(storable(material_emission() * view.exposure), 0.0); }
