// The light that comes from all round: a gradient from the ground through the horizon to the zenith.
#include "common/math.glsl"

layout(set = 0, binding = 0) uniform Environment {
    vec3 zenith;
    vec3 horizon;
    vec3 ground;
} environment;

vec3 environment_radiance(vec3 direction) {
    vec3 far_end = direction.y > 0.0 ? environment.zenith : environment.ground;
    return mix(far_end, environment.horizon, square(square(1.0 - abs(direction.y))));
}

// The radiance of a white matte face.
vec3 environment_diffuse(vec3 normal) {
    return mix(mix(environment.ground, environment.zenith, normal.y * 0.5 + 0.5), environment.horizon, 0.2);
}

vec3 environment_mean() { return environment_diffuse(vec3(1.0, 0.0, 0.0)); }

vec3 environment_reflection(vec3 direction, float roughness) {
    return mix(environment_radiance(direction), environment_diffuse(direction), roughness);
}
