// Next-event estimation: chooses a direction toward the sun, a lamp, an emissive triangle or the environment.
#include "environment_cdf.glsl"
#include "lib/detail/sampling.glsl"
#include "lib/ibl.glsl"
#include "lib/lights.glsl"
#include "lib/trace.glsl"
#include "lib/material/layers.glsl"
#include "rays/emitter_sampling.glsl"
#include "sobol.glsl"

layout(set = 2, binding = 4) readonly buffer EnvironmentCdf { float environment_cdf[]; };

// Lamps are split into this many groups, each with a shadow ray. With one ray for all, a bright lamp next door
// would take nearly every sample from a dim one in the room.
const uint LAMP_GROUPS = 4;
const uint MAX_LAMP_CANDIDATES = 32;

struct LightChoice {
    vec3 direction;
    // What arrives if nothing is in the way, over the chance or the density of choosing it.
    vec3 light;
    // How far to look for what might be.
    float distance;
    // For each steradian; 0 for a light that no scattered ray can hit.
    float density;
};

const LightChoice NO_LIGHT = LightChoice(vec3(0.0, 1.0, 0.0), vec3(0.0), 0.0, 0.0);

#define ENVIRONMENT_SUM(index) environment_cdf[index]

// `size` is the tangent of its angular radius.
vec3 within_cone(vec3 axis, float size, vec2 random) { return normalize(frame_of(axis) * vec3(size * sample_disc(random), 1.0)); }

// Resampled importance sampling over one group's lamps, by the light that each would bring.
// Talbot, Cline and Egbert, "Importance Resampling for Global Illumination", 2005.
LightChoice choose_lamp(uint group, vec3 position, float sun_size, float radius, vec2 random, uint bits) {
    uint count = (clustering.grid.lamp_count + LAMP_GROUPS - 1 - group) / LAMP_GROUPS, tried = min(count, MAX_LAMP_CANDIDATES);
    LightChoice chosen = NO_LIGHT;
    float total = 0.0, size = 0.0;
    for (uint i = 0; i < tried; i++) {
        bits = pcg_hash(bits);
        Lamp lamp = lamps[group + LAMP_GROUPS * (tried == count ? i : pcg_hash(~bits) % count)];
        LightSample light = sample_light(lamp, position);
        float weight = largest(light.illuminance);
        total += weight;
        if (unit_float(bits) * total < weight) {
            // What lies within a lamp's radius is the lamp's own body.
            float distance = light.inverse_distance > 0.0 ? max(1.0 / light.inverse_distance - radius, 0.0) : NO_END;
            chosen = LightChoice(light.direction, light.illuminance / weight, lamp.casts_shadows != 0 ? distance : 0.0, 0.0);
            size = light.inverse_distance > 0.0 ? min(radius * light.inverse_distance, 1.0) : sun_size;
        }
    }
    chosen.direction = within_cone(chosen.direction, size, random);
    chosen.light *= total * count / max(tried, 1);
    return chosen;
}

// A coat dims what a surface gives off.
vec3 emitted(SurfacePoint point, Surface surface, vec3 emission, vec3 to_eye) {
    return emitted(point, surface, HAS_FEATURE(point, FEATURE_COAT) ? emission * evaluate_layers(point, surface, to_eye).under_coat : emission);
}

// `end` is where a shadow ray must stop: just off the emitter.
LightChoice choose_emitter(vec3 position, vec2 picks, vec2 random, out vec3 end) {
    EmitterSample on = sample_emitter(position, picks, random);
    if (!(on.density > 0.0)) return NO_LIGHT;
    end = on.end;
    SurfacePoint point = textured_point(on.triangle, on.weights);
    point.is_front_face = on.is_front_face;
    // Only a coat makes emission depend on the normal.
    if (HAS_FEATURE(point, FEATURE_COAT)) point = interpolated_point(on.triangle, on.corners, on.weights, on.is_front_face);
    vec3 emission, offset = on.corners * on.weights - position;
    Surface surface = evaluate_material(point, emission);
    vec3 radiance = emitted(point, surface, emission, -normalize(offset)) * coverage_of(point, surface.alpha);
    return LightChoice(normalize(offset), radiance / on.density, length(offset), on.density);
}

float cell_density(uint row, uint column, float sine) {
    float total = environment_cdf[CDF_FIRST_ROW_SUM + CDF_ROWS - 1], weight = CDF_STEP(ENVIRONMENT_SUM, row * CDF_COLUMNS, row * CDF_COLUMNS + column);
    return total > 0.0 ? weight / total * CDF_COLUMNS * CDF_ROWS / (2.0 * PI * PI * max(sine, 1e-6)) : 0.0;
}

// A uniform environment is not sampled: the BSDF's own samples already follow all that varies.
float environment_density(vec3 direction) {
    if (IS_ENVIRONMENT_UNIFORM) return 0.0;
    vec3 own = to_environment(direction);
    uvec2 cell = min(uvec2(panorama_uv(own) * vec2(CDF_COLUMNS, CDF_ROWS)), uvec2(CDF_COLUMNS, CDF_ROWS) - 1);
    return cell_density(cell.y, cell.x, length(own.xz));
}

LightChoice choose_environment(vec2 picks, vec2 random) {
    uint row, cell;
    CDF_SEARCH(row, ENVIRONMENT_SUM, CDF_FIRST_ROW_SUM, CDF_ROWS, picks.y * environment_cdf[CDF_FIRST_ROW_SUM + CDF_ROWS - 1])
    row -= CDF_FIRST_ROW_SUM;
    CDF_SEARCH(cell, ENVIRONMENT_SUM, row * CDF_COLUMNS, CDF_COLUMNS, picks.x * environment_cdf[(row + 1) * CDF_COLUMNS - 1])
    uint column = cell % CDF_COLUMNS;
    vec3 own = panorama_direction((vec2(column, row) + random) / vec2(CDF_COLUMNS, CDF_ROWS)), direction = turned_about_y(own, environment.turn);
    float density = cell_density(row, column, length(own.xz));
    return density > 0.0 ? LightChoice(direction, environment_radiance(direction) / density, NO_END, density) : NO_LIGHT;
}

#undef ENVIRONMENT_SUM
