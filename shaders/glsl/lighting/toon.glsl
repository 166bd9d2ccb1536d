// Cel shading.
#include "common/surface.glsl"
#include "environment.glsl"

const uint MOST_BANDS = 8;

layout(set = 0, binding = 1) uniform Toon {
    // In x the N·L from which it applies, rising, and in y the share of the light.
    vec4 bands[MOST_BANDS];
    uint band_count;
} toon;

vec3 toon_direct(Surface surface, vec3 to_light, float shadow) {
    float n_dot_l = dot(surface.normal, to_light), share = 0.0;
    for (uint i = 0; i < toon.band_count; i++) {
        if (n_dot_l >= toon.bands[i].x) share = toon.bands[i].y;
    }
    return surface.color / PI * share * smoothstep(0.4, 0.6, shadow);
}

// The same from every side, so that no gradient creeps over the bands.
vec3 toon_ambient(Surface surface) { return surface.color * environment_mean(); }
