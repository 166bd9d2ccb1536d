// Environment importance sampling: a matte surface's first ray follows the cosine, or is aimed at the environment's
// bright parts, which gives those their own shadows. Indoors, where few rays reach the sky, none is aimed.
#include "bright_sky.glsl"
#include "lib/ibl.glsl"
#include "vertex_light.glsl"

layout(set = 2, binding = 1) readonly buffer BrightSky { float bright_sky[]; };

#define BRIGHT_SUM(index) bright_sky[index]

// `weight` is the cosine's density over that with which the direction was chosen.
vec3 aimed_scatter(PathVertex at, bool is_aimed, vec2 random, out float weight, inout float sky_roughness) {
    vec2 totals = light_records[SKY_RECORD].totals;
    float chance = IS_ENVIRONMENT_UNIFORM || !is_aimed ? 0.0 : bright_sky[BRIGHT_CELLS] * smoothstep(0.05, 0.3, (totals.y + 1.0) / (totals.x + 1.0));
    weight = 1.0;
    sky_roughness = mix(sky_roughness, AIMED_SKY_ROUGHNESS, chance / MAX_AIMED_CHANCE);
    vec3 direction = scatter(at, vec2(saturate((random.x - chance) / (1.0 - chance)), random.y));
    if (chance == 0.0) return direction;

    uint cell = bright_cell(direction);
    if (random.x < chance) {
        CDF_SEARCH(cell, BRIGHT_SUM, 0, BRIGHT_CELLS, random.x / chance)
        direction = bright_direction(cell, vec2(random.y, saturate((bright_sky[cell] - random.x / chance) / max(CDF_STEP(BRIGHT_SUM, 0, cell), 1e-9))));
    }
    float cosine = saturate(dot(direction, at.normal)) / PI;
    weight = cosine / max(mix(cosine, CDF_STEP(BRIGHT_SUM, 0, cell) * BRIGHT_CELLS / (4.0 * PI), chance), 1e-9);
    return above_face(at, direction);
}

#undef BRIGHT_SUM
