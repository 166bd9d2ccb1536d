#version 460
// Adds a decal's emission to the scene color.
#include "decal_surface.glsl"

layout(location = 0) out vec4 radiance;

void main() {
    SurfacePoint point;
    vec3 emission;
    float coverage = decal_surface(point, emission).alpha;
    radiance = vec4(storable(emission * coverage * view.exposure), 0.0);
}
