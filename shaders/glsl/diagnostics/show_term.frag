#version 460
// Debug view of one term of the specular BRDF (D, F or G), for each point's brightest light.
#include "lib/gbuffer.glsl"
#include "lib/brdf.glsl"
#include "lib/lights.glsl"

const uint TERM_DISTRIBUTION = 0, TERM_FRESNEL = 1, TERM_GEOMETRY = 2;

layout(push_constant) uniform Push { uint term; };
layout(location = 0) out vec4 shown;

// The brightest light so far.
struct LightSum {
    vec3 direction;
    float lux;
};

void add_light(inout LightSum sum, LightSample light) {
    if (light.is_sun || luminance(light.illuminance) > sum.lux) sum = LightSum(light.direction, luminance(light.illuminance));
}

#include "lib/light_loop.glsl"

// Where no light reaches, one at the eye stands in.
vec3 toward_key_light(vec3 position) {
    LightSum sum = LightSum(toward_eye(position), 0.0);
    gather_lights(sum, volume_receiver(position, gl_FragCoord.xy));
    return sum.direction;
}

void main() {
    Surface surface = surface_at(ivec2(gl_FragCoord));
    vec3 to_eye = toward_eye(surface.position), to_light = toward_key_light(surface.position);
    vec3 halfway = normalize_or(to_eye + to_light, surface.normal);
    float n_dot_l = saturate(dot(surface.normal, to_light)), n_dot_v = abs(dot(surface.normal, to_eye));
    float alpha = square(max(surface.roughness, MIN_ROUGHNESS));

    float d = ggx_distribution(saturate(dot(surface.normal, halfway)), alpha);
    float v_dot_h = saturate(dot(to_eye, halfway)), dielectric = mix(DIELECTRIC_REFLECTANCE, 1.0, dielectric_weight(v_dot_h));
    vec3 f = mix(vec3(dielectric), schlick_fresnel(surface.color, v_dot_h), surface.metallic);
    float g = 4.0 * n_dot_l * n_dot_v * smith_visibility(n_dot_l, n_dot_v, alpha);
    // D has no upper bound.
    shown = vec4(term == TERM_DISTRIBUTION ? vec3(d / (1.0 + d)) : term == TERM_FRESNEL ? f : vec3(g), 1.0);
}
