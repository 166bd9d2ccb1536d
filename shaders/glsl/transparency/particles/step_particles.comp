#version 460
// Particle simulation, in fixed time steps. The pool is only a cache: a slot that holds another particle, or a later
// state, is simulated again from birth, with the same result.
#include "integrate.glsl"

layout(local_size_x = 64) in;

layout(set = 2, binding = 2) buffer Particles { Particle particles[]; };

vec3 any_direction(uint seed, uint dimension) {
    float y = 2.0 * random_of(seed, dimension) - 1.0, bearing = 2.0 * PI * random_of(seed, dimension + 1);
    return vec3(cos(bearing), 0.0, sin(bearing)) * sqrt(1.0 - y * y) + vec3(0.0, y, 0.0);
}

Particle newborn(Source source, Birth birth) {
    vec3 offset = source.extent * any_direction(birth.seed, 1) * pow(random_of(birth.seed, 3) + 1e-9, 1.0 / 3.0);
    vec3 stray = source.spread * any_direction(birth.seed, 4) * (1.0 - source.variety * random_of(birth.seed, 6));
    return Particle(source.position, birth.emission, offset, 1, source.velocity + stray);
}

void main() {
    uint slot = gl_GlobalInvocationID.x;
    if (slot >= pool.slot_count) return;
    Birth birth = birth_in(slot);
    if (birth.life >= 1.0) return;
    Source source = sources[birth.source];
    Particle particle = particles[slot];
    uint due = steps_at(birth.age) + 1;
    if (particle.emission != birth.emission || particle.steps == 0 || particle.steps > due) particle = newborn(source, birth);
    for (; particle.steps < due; particle.steps++) fly(particle, source, pool.step_seconds);
    particles[slot] = particle;
}
