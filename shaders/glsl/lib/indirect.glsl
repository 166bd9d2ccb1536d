// The environment's light as nearby surfaces change it: they hide some, and send their own in its place.
// Jimenez et al., "Practical Real-Time Strategies for Accurate Indirect Occlusion", 2016.
#include "samplers.glsl"
#include "surface.glsl"
#include "view.glsl"
#include "ibl.glsl"

const uint NEARBY_OCCLUSION = 1u << 0;
const uint NEARBY_BOUNCE = 1u << 1;
const uint NEARBY_REFLECTIONS = 1u << 2;
const uint NEARBY_SHADOWS = 1u << 3;

// Which of these pictures there are. They describe the G-buffer's surfaces, so see-through ones have none.
layout(constant_id = 16) const uint NEARBY = 0;
layout(set = 0, binding = 13) uniform texture2D nearby_occlusion;
layout(set = 0, binding = 14) uniform texture2D nearby_bounce;
layout(set = 0, binding = 15) uniform texture2D nearby_reflections;
// Sums over rays. Layer 0: the diffuse light that they bring, and in alpha the same for uniform light. Layer 1: the
// blocked part of each. Layer 2: glossy light and its blocked part; trust and coarseness, times layer 0's alpha.
layout(set = 0, binding = 19) uniform texture2DArray environment_shadows;

#define read_nearby(bit, picture) ((NEARBY & bit) != 0 ? texelFetch(picture, ivec2(gl_FragCoord), 0) : vec4(0.0))

// What comes back from occluders of the surface's own color, after any number of bounces.
vec3 interreflected(float open, vec3 color) {
    vec3 a = 2.0404 * color - 0.3324, b = -4.7951 * color + 0.6417, c = 2.7552 * color + 0.6903;
    return max(((open * a + b) * open + c) * open - open, 0.0);
}

// The mean direction of a whole hemisphere is two thirds of its normal.
vec3 bent_normal(vec3 normal, vec4 hidden) { return normalize_or(normal * (2.0 / 3.0) - hidden.xyz, normal); }

// The caller multiplies by the material's occlusion, which tells of the same creases: only the darker counts.
vec3 beyond_material(Surface surface, vec3 share) { return min(share / max(surface.occlusion, 1e-3), 1.0); }

// What the environment's own shadow maps tell of this pixel.
struct Traced {
    // The open share of the diffuse light, of the sky as a whole, and of the glossy light.
    vec3 diffuse;
    float sky, glossy;
    // How far to believe it, and how far the maps are too coarse to show creases.
    float trust, coarseness;
};

Traced traced_shadows() {
    if ((NEARBY & NEARBY_SHADOWS) == 0) return Traced(vec3(1.0), 1.0, 1.0, 0.0, 0.0);
#define layer(number) texelFetch(environment_shadows, ivec3(gl_FragCoord.xy, number), 0)
    vec4 arriving = max(layer(0), 1e-4), open = saturate(1.0 - layer(1) / arriving), rest = layer(2);
#undef layer
    // Where few rays have met the lobe, the whole sky's share stands in.
    const float STAND_IN = 0.01;
    float glossy = saturate((rest.x - rest.y + STAND_IN * open.a) / (rest.x + STAND_IN));
    return Traced(open.rgb, open.a, glossy, saturate(rest.z / arriving.a), saturate(rest.w / arriving.a));
}

#define corrected(guess, truth) mix(guess, mix(truth, min(truth, guess), traced.coarseness), traced.trust)

// In place of `environment_diffuse`.
vec3 surrounding_diffuse(Surface surface) {
    if ((NEARBY & (NEARBY_OCCLUSION | NEARBY_SHADOWS)) == 0) return environment_diffuse(surface.normal);
    vec4 hidden = read_nearby(NEARBY_OCCLUSION, nearby_occlusion), bounce = read_nearby(NEARBY_BOUNCE, nearby_bounce);
    Traced traced = traced_shadows();
    float guess = saturate(1.0 - max(hidden.w, bounce.a)), open = corrected(guess, traced.sky);
    // What hides the sky sends the bounce where it is in the picture, and an estimate where it is not.
    float seen = min(bounce.a, 1.0 - open), unseen = 1.0 - seen / max(1.0 - open, 1e-4);
    vec3 share = corrected(vec3(guess), traced.diffuse) + interreflected(open, surface.color) * unseen;
    vec3 direct = environment_diffuse(bent_normal(surface.normal, hidden * (1.0 - traced.trust)));
    return direct * beyond_material(surface, share) + bounce.rgb * seen / (max(bounce.a, 1e-4) * view.exposure);
}

// The share of a lobe that lies in a cone of open sky, taken as the overlap of two caps.
float lobe_in_cone(vec3 lobe, float lobe_angle, vec3 axis, float open) {
    float margin = acos(sqrt(1.0 - open)) - acos(clamp(dot(lobe, axis), -1.0, 1.0));
    return smoothstep(-lobe_angle, lobe_angle, margin);
}

// What becomes of the `radiance` that a lobe gets from the open environment.
vec3 surrounded(vec3 radiance, Surface surface, vec3 direction, float roughness) {
    if ((NEARBY & (NEARBY_OCCLUSION | NEARBY_SHADOWS)) != 0) {
        vec4 hidden = read_nearby(NEARBY_OCCLUSION, nearby_occlusion);
        Traced traced = traced_shadows();
        // A cone is a crude outline of the sky, so even a mirror's lobe is taken to be wide.
        float open = saturate(1.0 - hidden.w), angle = mix(0.6, PI / 2.0, roughness);
        float unhindered = max(lobe_in_cone(direction, angle, surface.normal, 1.0), 1e-3);
        float narrow = saturate(lobe_in_cone(direction, angle, bent_normal(surface.normal, hidden), open) / unhindered);
        float guess = mix(narrow, open, roughness), share = corrected(guess, traced.glossy);
        radiance *= beyond_material(surface, share + interreflected(share, surface.color));
    }
    vec4 mirrored = read_nearby(NEARBY_REFLECTIONS, nearby_reflections);
    return radiance * (1.0 - mirrored.a) + mirrored.rgb / view.exposure;
}

// In place of `environment_reflection`.
vec3 surrounding_reflection(Surface surface, vec3 direction, float roughness) {
    return surrounded(environment_reflection(direction, roughness), surface, direction, roughness);
}

#undef corrected
#undef read_nearby
