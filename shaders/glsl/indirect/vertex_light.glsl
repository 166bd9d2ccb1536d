// Direct light at a path's vertex, from one shadow ray. The light is chosen by what it would bring, and by how often
// it has been found occluded, so that a bright lamp next door does not take the rays from a dim one in the room.
// Talbot, Cline and Egbert, "Importance Resampling for Global Illumination", 2005.
#include "cache_layout.glsl"
#include "lib/lights.glsl"
#include "path_vertex.glsl"

layout(set = 2, binding = 5) buffer LightRecords { LightRecord light_records[]; };

// Off the screen, where no cluster lists them, only this many lamps are tried.
const uint MAX_UNLISTED_LAMPS = 16;
const uint SUN_RECORD = 0;
const uint SKY_RECORD = 1;
const uint FIRST_LAMP_RECORD = 2;
const uint EMITTER_RECORDS = 64;

// The candidate that is kept so far.
struct LightReservoir {
    Ray ray;
    // What it would bring, over its weight.
    vec3 light;
    uint record;
    float total;
    // One random number serves every choice, stretched over the part of it that is left.
    float random;
};

void offer(inout LightReservoir reservoir, Ray ray, vec3 light, uint record) {
    if (!(largest(light) > 0.0)) return;
    vec2 totals = light_records[record].totals;
    float weight = largest(light) * sqrt((totals.y + 0.1) / (totals.x + 0.1)), total = reservoir.total + weight, chance = weight / total;
    if (reservoir.random < chance) reservoir = LightReservoir(ray, light / weight, record, total, reservoir.random / chance);
    else reservoir.random = min((reservoir.random - chance) / (1.0 - chance), 0.999);
    reservoir.total = total;
}

Ray shadow_ray(PathVertex at, vec3 direction, float distance) {
    Ray ray = make_ray(at.position, direction, distance);
    ray.is_shadow = true;
    return ray;
}

void offer_lamps(inout LightReservoir reservoir, PathVertex at, float lamp_radius, uint bits) {
    vec4 clip = view.clip_from_world * vec4(at.position, 1.0);
    uint count = clustering.grid.lamp_count, index = 0;
    bool is_listed = count <= MAX_UNLISTED_LAMPS || (IS_CLUSTERED && max(abs(clip.x), abs(clip.y)) < clip.w);
    LampIterator iterator = lamps_at(at.position, is_listed && count > MAX_UNLISTED_LAMPS ? (clip.xy / clip.w * 0.5 + 0.5) * view.size : OFF_SCREEN);
    float stands_for = is_listed ? 1.0 : float(count) / MAX_UNLISTED_LAMPS;
    for (uint tried = 0; is_listed ? next_lamp(iterator, index) : tried < MAX_UNLISTED_LAMPS; tried++) {
        if (!is_listed) index = min(uint((tried + unit_float(bits)) * stands_for), count - 1);
        Lamp lamp = lamps[index];
        LightSample light = sample_light(lamp, at.position);
        // What lies within a lamp's radius is the lamp's own body.
        float distance = lamp.casts_shadows == 0 ? 0.0 : light.inverse_distance > 0.0 ? 1.0 / light.inverse_distance - lamp_radius : NO_END;
        uint record = FIRST_LAMP_RECORD + index % (LIGHT_RECORDS - EMITTER_RECORDS - FIRST_LAMP_RECORD);
        offer(reservoir, shadow_ray(at, light.direction, distance), light.illuminance * stands_for * scattering(at, light.direction), record);
    }
}

void offer_emitter(inout LightReservoir reservoir, PathVertex at, vec2 random, uint bits) {
    EmitterSample on = sample_emitter(at.position, vec2(unit_float(bits), unit_float(pcg_hash(bits))), random);
    if (!(on.density > 0.0)) return;
    SurfacePoint point = textured_point(on.triangle, on.weights);
    point.is_front_face = on.is_front_face;
    vec3 emission, direction = normalize(on.end - at.position);
    float coverage = coverage_of(point, coarse_material(point, emission).alpha), scattered = scattering(at, direction);
    // A matte surface scatters its ray with the very density that it reflects with.
    vec3 light = emission * coverage * scattered * mis_weight(on.density, scattered) / on.density;
    offer(reservoir, make_ray(at.position, direction, 0.9999 * distance(on.end, at.position)), light, LIGHT_RECORDS - 1 - point.instance % EMITTER_RECORDS);
}

// Whether emitters get shadow rays from there. Otherwise only the scattered ray finds them.
bool samples_emitters(PathVertex at) { return HAS_EMITTERS && !at.is_glossy && at.face_normal != vec3(0.0); }

void count_visibility(uint record, bool is_seen) {
    atomicAdd(light_records[record].tried, 1);
    if (is_seen) atomicAdd(light_records[record].seen, 1);
}
