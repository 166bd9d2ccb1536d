// Image-based lighting (IBL): the environment's radiance, prefiltered for diffuse and for glossy surfaces.
#include "lighting/ibl/atlas.glsl"
#include "lighting/ibl/summary.glsl"
#pragma lavis_input(ibl: Ibl = is_environment_uniform, environment, environment_summary, environment_atlas, environment_panorama)

// Then there are no textures to read, and `scale` is the radiance.
layout(constant_id = 14) const bool IS_ENVIRONMENT_UNIFORM = false;
layout(set = 0, binding = 0) uniform Environment {
    vec3 scale;
    // The cosine and sine of its turn about Y.
    vec2 turn;
} environment;
layout(set = 0, binding = 7) uniform Summarized { EnvironmentSummary is; } environment_summary;
layout(set = 0, binding = 8) uniform texture2D environment_atlas;
layout(set = 0, binding = 9) uniform texture2D environment_panorama;

vec3 turned_about_y(vec3 v, vec2 turn) { return vec3(turn.x * v.x + turn.y * v.z, v.y, turn.x * v.z - turn.y * v.x); }

vec3 to_environment(vec3 direction) { return turned_about_y(direction, environment.turn * vec2(1.0, -1.0)); }

// Unfiltered. The sky's sun is a light, and no part of this.
vec3 environment_radiance(vec3 direction) {
    if (IS_ENVIRONMENT_UNIFORM) return environment.scale;
    return environment.scale * read_panorama(environment_panorama, to_environment(direction), 0.0);
}

// The radiance of a white matte face.
vec3 environment_diffuse(vec3 normal) {
    if (IS_ENVIRONMENT_UNIFORM) return environment.scale;
    return environment.scale * read_tile(environment_atlas, DIFFUSE_TILE, to_environment(normal));
}

vec3 environment_reflection(vec3 direction, float roughness) {
    if (IS_ENVIRONMENT_UNIFORM) return environment.scale;
    float place = saturate(roughness) * float(ROUGHEST_TILE), tile = min(floor(place), float(ROUGHEST_TILE - 1));
    // A lobe's width goes as roughness squared.
    float weight = (square(place) - square(tile)) / (2.0 * tile + 1.0);
    vec3 own = to_environment(direction);
    return environment.scale * mix(read_tile(environment_atlas, tile, own), read_tile(environment_atlas, tile + 1.0, own), weight);
}

vec3 environment_mean() { return environment.scale * environment_summary.is.mean; }

// The one directional light that is most like it: toward its brightest part, with this many lux. Uniform light has 0.
vec3 environment_key_direction() { return turned_about_y(environment_summary.is.to_brightest, environment.turn); }

vec3 environment_key_illuminance() { return environment.scale * environment_summary.is.key; }
