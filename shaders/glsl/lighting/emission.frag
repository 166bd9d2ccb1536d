#version 460
// Adds emissive surfaces' radiance to the scene color.
#include "gbuffer/fragment_point.glsl"

layout(location = 0) out vec4 radiance;

void main() {
    vec3 emission;
    evaluate_material(fragment_point(), emission);
    radiance = vec4(storable(emission * view.exposure), 0.0);
}
