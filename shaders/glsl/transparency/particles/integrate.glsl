// Particle integration: gravity, drag, turbulence and collision with the ground.
#include "lib/detail/turbulence.glsl"
#include "pool.glsl"

// Solves v' = gravity + drag (air - v) exactly, so that a path does not depend on the length of a step.
void coast(inout Particle particle, Source source, vec3 air, float seconds) {
    vec3 acceleration = source.gravity + source.drag * (air - particle.velocity);
    float x = source.drag * seconds;
    // (exp(-x) - 1 + x) / x², which near 0 would be all rounding.
    float half_or_less = x < 0.1 ? 0.5 - x / 6.0 + x * x / 24.0 : (exp(-x) - 1.0 + x) / (x * x);
    particle.offset += (particle.velocity + acceleration * (half_or_less * seconds)) * seconds;
    particle.velocity += acceleration * ((1.0 - x * half_or_less) * seconds);
}

// Moves a particle on from its last step, by one step at the most.
void fly(inout Particle particle, Source source, float seconds) {
    vec3 air = source.wind;
    if (source.turbulence > 0.0) {
        // The eddies drift, or every particle would take the same way.
        float now = int(particle.emission) * source.interval + particle.steps * pool.step_seconds;
        air += source.turbulence * eddies((particle.offset + 0.5 * source.turbulence * now) * source.eddies_per_unit);
    }
    Particle before = particle;
    coast(particle, source, air, seconds);
    float ground = source.ground + (source.position.y - particle.origin.y);
    if (particle.offset.y >= ground) return;

    float height = max(before.offset.y - ground, 0.0);
    float until_hit = seconds * height / (height + ground - particle.offset.y);
    particle = before;
    coast(particle, source, air, until_hit);
    particle.velocity.xz *= 1.0 - source.friction;
    particle.velocity.y = source.bounce * abs(particle.velocity.y);
    coast(particle, source, air, seconds - until_hit);
    if (particle.offset.y < ground) {
        particle.offset.y = ground;
        particle.velocity.y = max(particle.velocity.y, 0.0);
    }
}
