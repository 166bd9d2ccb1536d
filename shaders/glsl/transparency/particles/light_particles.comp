#version 460
// Turns each particle into a sprite. Light and fog are taken once for each, not at each of its pixels.
#include "volumetrics/fog.glsl"
#include "lib/surface.glsl"
#include "integrate.glsl"
#include "lib/detail/light_volume.glsl"
#include "lib/lights.glsl"
#include "transparency/sort/radix.glsl"
#include "sprite.glsl"

layout(local_size_x = 64) in;

layout(push_constant) uniform Push { float frame_seconds; };
layout(set = 2, binding = 2) readonly buffer Particles { Particle particles[]; };
layout(set = 2, binding = 3) writeonly buffer Sprites { Sprite sprites[]; };
layout(set = 2, binding = 4) writeonly buffer Order { uvec2 order[]; };

// A smaller sprite would twinkle as it crossed pixels, so it is drawn this large and as much fainter.
const float MIN_PIXELS = 1.5;

vec3 projected(vec3 position) {
    vec4 clip = view.clip_from_world * vec4(position, 1.0);
    return clip.xyz / clip.w;
}

vec4 color_in_life(uint source, float life) {
    uint stop = min(uint(life * 3.0), 2);
    return mix(sources[source].colors[stop], sources[source].colors[stop + 1], life * 3.0 - stop);
}

// The illuminance on a ball, and the direction from which most of it comes.
struct LightSum {
    float radius;
    vec3 illuminance, direction;
};

// The sun is sampled at the corners of a tetrahedron, so that a puff enters a shadow by degrees.
const int SUN_SAMPLES = 4;

void add_light(inout LightSum sum, LightSample light) {
    vec3 lux = light.illuminance * light.visibility / (light.is_sun ? float(SUN_SAMPLES) : 1.0 + square(sum.radius * light.inverse_distance));
    sum.illuminance += lux;
    sum.direction += luminance(lux) * light.direction;
}

#include "lib/light_loop.glsl"

LightSum light_on_ball(vec3 position, float radius, vec2 pixel) {
    LightSum sum = LightSum(radius, vec3(0.0), vec3(0.0));
    [[dont_unroll]] for (int i = 0; i < SUN_SAMPLES; i++) {
        gather_sun(sum, volume_receiver(position + (vec3(i & 1, i >> 1, (i ^ i >> 1) & 1) - 0.5) * radius, pixel));
    }
    gather_lamps(sum, volume_receiver(position, pixel));
    return sum;
}

// Returns its depth, or 0 if it is culled.
float make_sprite(uint slot) {
    Birth birth = birth_in(slot);
    if (birth.life >= 1.0) return 0.0;
    Source source = sources[birth.source];
    Particle particle = particles[slot];
    fly(particle, source, max(birth.age - steps_at(birth.age) * pool.step_seconds, 0.0));
    vec3 position = particle.origin - view.eye + particle.offset;
    float depth = dot(position, view.forward);

    Sprite sprite;
    sprite.shading = source.shading;
    if (source.shading != PARTICLE_GLOWING && view.style != SHADING_OWN) sprite.shading = view.style == SHADING_TOON ? PARTICLE_TOON : PARTICLE_LIT;
    vec4 color = color_in_life(birth.source, birth.life);
    float radius = mix(source.radii.x, source.radii.y, birth.life) * (1.0 - source.variety * random_of(birth.seed, 7));
    if (sprite.shading == PARTICLE_TOON) {
        radius *= sqrt(color.a);
        color.a = 1.0;
    }
    // It fades as the eye enters it, and as it sinks into a mirror.
    color.a *= saturate(depth / radius - 1.0);
    if (view.clip_plane.xyz != vec3(0.0)) color.a *= saturate(dot(view.clip_plane, vec4(position, 1.0)) / radius);
    if (!(color.a > 0.0 && radius > 0.0)) return 0.0;

    // In pixels, with Y up.
    float pixels_per_unit = 0.5 * view.size.y / half_height_at(position);
    vec3 in_view = mat3(view.view_from_world) * position, moving = mat3(view.view_from_world) * particle.velocity;
    vec2 speed = (moving.xy + (view.is_orthographic != 0 ? vec2(0.0) : in_view.xy * moving.z / depth)) * pixels_per_unit;
    vec2 size = radius * pixels_per_unit + vec2(0.5 * length(speed) * min(source.streak, birth.age), 0.0);
    vec2 drawn = max(size, MIN_PIXELS);
    color.a *= size.x * size.y / (drawn.x * drawn.y);
    vec2 along = source.streak > 0.0 ? normalize_or(vec3(speed, 0.0), vec3(1.0, 0.0, 0.0)).xy : vec2(1.0, 0.0);
    vec2 across = vec2(-along.y, along.x), to_clip = vec2(2.0, -2.0) / view.size;
    sprite.axes = vec4(along * drawn.x * to_clip, across * drawn.y * to_clip);
    sprite.center = projected(position);
    if (any(greaterThan(abs(sprite.center.xy), 1.0 + abs(sprite.axes.xy) + abs(sprite.axes.zw)))) return 0.0;
    sprite.hardness = 1.0 / max(sprite.center.z - projected(position + view.forward * radius * source.softness).z, 1e-30);
    sprite.reactive = saturate(4.0 * length(speed) * frame_seconds / drawn.y);
    sprite.ragged = vec2(source.raggedness, 64.0 * random_of(birth.seed, 8) + 0.6 * birth.life);

    vec2 uv = clamp(sprite.center.xy * 0.5 + 0.5, 0.0, 0.9999);
    // What only adds light hides none of the fog behind it, so it brings none of the fog before it.
    FogSample fog_sample = fog_before(position, uv);
    if (slot >= pool.sorted_count) fog_sample.light = vec3(0.0);
    vec3 even = color.rgb * (sprite.shading == PARTICLE_GLOWING ? vec3(1.0) : ambient_in_air(position, environment_mean()));
    sprite.color = vec4(through_fog(fog_sample, storable(even * view.exposure)), color.a);

    // The light loop comes last, so that the view's matrices need no registers during it.
    mat3 axes = mat3(vec3(along, 0.0), vec3(across, 0.0), vec3(0.0, 0.0, 1.0));
    axes = transpose(mat3(view.view_from_world)) * axes;
    vec3 reflectance = color.rgb * view.exposure / PI;
    sprite.direct = sprite.to_light = vec3(0.0);
    if (sprite.shading != PARTICLE_GLOWING) {
        LightSum light = light_on_ball(position, radius, uv * view.size);
        sprite.direct = storable(reflectance * light.illuminance) * fog_sample.transmittance;
        sprite.to_light = normalize_or(light.direction, vec3(0.0, 1.0, 0.0)) * axes;
    }
    sprites[slot] = sprite;
    return depth;
}

void main() {
    uint slot = gl_GlobalInvocationID.x;
    if (slot >= pool.slot_count) return;
    float depth = make_sprite(slot);
    if (depth == 0.0) sprites[slot].axes = vec4(0.0);
    // The bits of positive floats are in the order of their values. The farthest comes first.
    if (slot < pool.sorted_count) order[slot] = uvec2(~floatBitsToUint(depth) >> (31 - SORT_KEY_BITS), slot);
}
