#version 460
// The DFG LUT: a lobe's directional albedo by n·v and roughness, the second half of the split sum.
// Karis, "Real Shading in Unreal Engine 4", 2013.
#include "lib/material/sheen.glsl"
#include "lib/brdf.glsl"
#include "spiral.glsl"

const uint SAMPLES = 512;

layout(constant_id = 0) const bool IS_SHEEN = false;
layout(location = 0) out vec4 albedo;

// x: with a reflectance of 1. y and z: weighted by a metal's and a dielectric's Fresnel weight.
// w: where the lobe's mean direction lies, from the normal (0) to the mirror direction (1).
vec4 ggx_albedo(vec3 to_eye, float alpha) {
    vec3 stretched = normalize(to_eye * vec3(alpha, alpha, 1.0)), sums = vec3(0.0), mean = vec3(0.0);
    for (uint i = 0; i < SAMPLES; i++) {
        // Dupuy and Benyoub, "Sampling Visible GGX Normals with Spherical Caps", 2023.
        vec3 on_cap = on_spiral(i, mix(1.0, -stretched.z, (float(i) + 0.5) / float(SAMPLES)));
        vec3 halfway = normalize((on_cap + stretched) * vec3(alpha, alpha, 1.0)), to_light = reflect(-to_eye, halfway);
        float n_dot_l = saturate(to_light.z), v_dot_h = saturate(dot(to_eye, halfway));
        float unshadowed = 2.0 * n_dot_l * smith_visibility(n_dot_l, to_eye.z, alpha) * (to_eye.z + smith_term(to_eye.z, alpha));
        sums += unshadowed * vec3(1.0, schlick_weight(v_dot_h), dielectric_weight(v_dot_h));
        mean += unshadowed * to_light;
    }
    float lean = mean.x / (mean.x * (1.0 - to_eye.z) - mean.z * to_eye.x);
    return vec4(sums / float(SAMPLES), saturate(lean));
}

// x: of white sheen. y and z: its mean direction, along the surface toward the eye, and along the normal.
vec4 sheen_albedo(vec3 to_eye, float roughness) {
    vec3 sums = vec3(0.0);
    for (uint i = 0; i < SAMPLES; i++) {
        // The lobe hugs the horizon, so the samples do too.
        float root = (float(i) + 0.5) / float(SAMPLES);
        vec3 to_light = on_spiral(i, square(root));
        sums += vec3(1.0, to_light.xz) * sheen_lobe(to_light.z, to_eye.z, normalize(to_light + to_eye).z, roughness) * 2.0 * root;
    }
    return vec4(saturate(sums.x * 2.0 * PI / float(SAMPLES)), sums.yz / max(sums.x, 1e-20), 0.0);
}

void main() {
    vec2 place = floor(gl_FragCoord.xy) / float(DFG_LUT_SIZE - 1);
    float n_dot_v = clamp(square(place.x), 1e-3, 0.998);
    vec3 to_eye = vec3(sqrt(1.0 - square(n_dot_v)), 0.0, n_dot_v);
    albedo = IS_SHEEN ? sheen_albedo(to_eye, place.y) : ggx_albedo(to_eye, max(square(place.y), 1e-4));
}
