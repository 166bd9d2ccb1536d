// The particle pool. Every emitter owns a ring of slots, and each birth takes the next slot of its ring.
#include "lib/detail/hash.glsl"
#include "lib/math.glsl"

// An emitter at one time. An emission is the birth of `burst` particles.
struct Source {
    vec4 colors[4];
    vec3 position;
    uint first_slot;
    vec3 extent;
    uint burst;
    vec3 velocity;
    float spread;
    vec3 gravity;
    float drag;
    vec3 wind;
    float turbulence;
    vec2 radii;
    float eddies_per_unit;
    // Relative to `position`.
    float ground;
    float bounce, friction;
    float lifetime, variety;
    float softness, streak, raggedness;
    uint shading;
    uint seed;
    // How many emissions the ring holds.
    uint ring;
    // The newest emission: its number, its place in the ring, and its age.
    uint newest, newest_place;
    float newest_age;
    float interval;
    // How many emissions, counting back from the newest, have happened.
    uint happened;
};

struct Particle {
    // Where its emitter stood. The rest is relative to that, so that far-off scenes keep their precision.
    vec3 origin;
    uint emission;
    vec3 offset;
    // One more than it has taken, so that a slot of zeros is empty.
    uint steps;
    vec3 velocity;
};

// What a slot should hold now.
struct Birth {
    uint source, emission;
    // Tells this particle from all others.
    uint seed;
    float age;
    // Its age as a fraction of its lifetime. From 1 on the slot is empty.
    float life;
};

layout(set = 2, binding = 0) uniform Pool {
    uint source_count, slot_count;
    // The slots of sorted emitters come first.
    uint sorted_count;
    float step_seconds;
} pool;
layout(set = 2, binding = 1) readonly buffer Sources { Source sources[]; };

// A random number from 0 to 1, fixed for each seed and dimension.
float random_of(uint seed, uint dimension) { return float(pcg_hash(seed + dimension * 0x9e3779b9u) >> 8) / 16777216.0; }

Birth birth_in(uint slot) {
    uint index = 0;
    for (uint stride = 1u << findMSB(pool.source_count); stride > 0; stride /= 2) {
        uint later = min(index + stride, pool.source_count - 1);
        if (sources[later].first_slot <= slot) index = later;
    }
    Source source = sources[index];
    uint own = slot - source.first_slot, back = (source.newest_place + source.ring - own / source.burst) % source.ring;
    Birth birth;
    birth.source = index;
    birth.emission = source.newest - back;
    birth.seed = pcg_hash(pcg_hash(pcg_hash(source.seed) + birth.emission) + own % source.burst);
    birth.age = source.newest_age + back * source.interval;
    float lifetime = source.lifetime * (1.0 - source.variety * random_of(birth.seed, 0));
    birth.life = back < source.happened ? birth.age / lifetime : 1.0;
    return birth;
}

uint steps_at(float age) { return uint(age / pool.step_seconds); }
