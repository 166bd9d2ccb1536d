#version 460
// Shades a sprite as a ball, and fades it where it meets a surface. Lorach, "Soft Particles", 2007.
#include "lib/detail/turbulence.glsl"
#include "npr/toon/toon.glsl"
#include "sprite.glsl"

layout(constant_id = 0) const bool IS_SORTED = false;
// Whether any sprite is more than an even, round glow.
layout(constant_id = 1) const bool HAS_FORM = false;
layout(constant_id = 2) const bool IS_BACKGROUND_TRANSPARENT = false;
layout(set = 2, binding = 2) uniform texture2D depth;
layout(location = 0) in vec2 place;
layout(location = 1) flat in vec4 color;
layout(location = 2) flat in vec4 hardness_reactive_ragged;
layout(location = 3) flat in vec3 direct;
layout(location = 4) flat in vec4 to_light_and_shading;
layout(location = 0) out vec4 radiance;
layout(location = 1) out float reactive;

void main() {
    vec3 light = color.rgb;
    float coverage = square(saturate(1.0 - dot(place, place)));
    if (HAS_FORM) {
        vec2 ragged = hardness_reactive_ragged.zw;
        vec3 swirl = ragged.x * eddies(vec3(0.55 * place, ragged.y));
        // Stirring only eats into the disc, so that the triangle still holds it.
        float outward = length(place) * (1.0 + 0.4 * max(ragged.x + swirl.z, 0.0)), inside = saturate(1.0 - square(outward));
        float n_dot_l = dot(normalize_or(vec3(place + 0.35 * swirl.xy, sqrt(inside)), vec3(0.0)), to_light_and_shading.xyz);
        float edge = soft_step(1.0 - outward, fwidth(outward));
        vec3 banded = mix(toon.cel.shade_color, vec3(1.0), toon_level(toon.cel, n_dot_l, fwidth(n_dot_l)));
        bool is_toon = to_light_and_shading.w == PARTICLE_TOON;
        // Light passes through smoke, so its far side is only dimmer.
        light += direct * (is_toon ? banded : vec3(0.6 + 0.4 * n_dot_l));
        coverage = is_toon ? edge : square(inside);
    }
    float surface = texelFetch(depth, ivec2(gl_FragCoord), 0).x;
    coverage *= color.a * saturate((gl_FragCoord.z - surface) * hardness_reactive_ragged.x);
    radiance = vec4(light, IS_SORTED) * coverage;
    float brightness = saturate(largest(radiance.rgb));
    // Light with no coverage would be lost from a file with straight alpha.
    if (IS_BACKGROUND_TRANSPARENT && surface == 0.0) radiance.a = max(radiance.a, brightness);
    reactive = hardness_reactive_ragged.y * saturate(4.0 * max(radiance.a, brightness));
}
