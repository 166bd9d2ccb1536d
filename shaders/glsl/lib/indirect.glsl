// Indirect light on a surface: IBL, corrected by SSAO, SSGI, SSR and the environment's shadows, or else a host's own.
// Jimenez et al., "Practical Real-Time Strategies for Accurate Indirect Occlusion", 2016.
#include "ibl.glsl"
#include "samplers.glsl"
#include "surface.glsl"
#include "view.glsl"
#pragma lavis_input(indirect: IndirectLight = indirect_flags, ssao_image, diffuse_image, specular_image, environment_shadows)

const uint INDIRECT_SSAO = 1u << 0;
const uint INDIRECT_SSGI = 1u << 1;
const uint INDIRECT_SSR = 1u << 2;
const uint INDIRECT_ENVIRONMENT_SHADOWS = 1u << 3;
// The image holds all of that light, and not a correction to IBL.
const uint INDIRECT_HOST_DIFFUSE = 1u << 4;
const uint INDIRECT_HOST_SPECULAR = 1u << 5;

// Which images there are. They describe the G-buffer's surfaces, so forward passes have none.
layout(constant_id = 16) const uint INDIRECT_FLAGS = 0;
// The mean direction of the occluded sky, and its cosine-weighted fraction.
layout(set = 0, binding = 13) uniform texture2D ssao_image;
// Exposed radiance. That of SSGI and SSR is premultiplied by the fraction of the light that it stands for.
layout(set = 0, binding = 14) uniform texture2D diffuse_image;
layout(set = 0, binding = 15) uniform texture2D specular_image;
// Sums over rays. Layer 0: the diffuse light that they bring, and in alpha the same for uniform light. Layer 1: the
// blocked part of each. Layer 2: glossy light and its blocked part; confidence and coarseness, times layer 0's alpha.
layout(set = 0, binding = 19) uniform texture2DArray environment_shadows;

#define HAS_INDIRECT(flags) ((INDIRECT_FLAGS & (flags)) != 0)
#define READ_INDIRECT(flag, image, pixel) (HAS_INDIRECT(flag) ? texelFetch(image, ivec2(pixel), 0) : vec4(0.0))

// GTAO's multi-bounce fit: the light that occluders of the surface's own color give back.
vec3 multi_bounce(float visibility, vec3 color) {
    vec3 a = 2.0404 * color - 0.3324, b = -4.7951 * color + 0.6417, c = 2.7552 * color + 0.6903;
    return max(((visibility * a + b) * visibility + c) * visibility - visibility, 0.0);
}

// The mean direction of a whole hemisphere is two thirds of its normal.
vec3 bent_normal(vec3 normal, vec4 occlusion) { return normalize_or(normal * (2.0 / 3.0) - occlusion.xyz, normal); }

// Callers multiply by the material's occlusion map, which shows the same creases, so only the darker of the two counts.
vec3 beyond_occlusion_map(Surface surface, vec3 visibility) { return min(visibility / max(surface.occlusion, 1e-3), 1.0); }

// What the environment's shadow maps say of a pixel.
struct SkyVisibility {
    // The unblocked fraction of the diffuse light, of the sky as a whole, and of the glossy light.
    vec3 diffuse;
    float sky, glossy;
    // How far to believe it, and how far the maps are too coarse to show creases.
    float confidence, coarseness;
};

SkyVisibility sky_visibility(vec2 pixel) {
    if (!HAS_INDIRECT(INDIRECT_ENVIRONMENT_SHADOWS)) return SkyVisibility(vec3(1.0), 1.0, 1.0, 0.0, 0.0);
    vec4 arriving = max(texelFetch(environment_shadows, ivec3(pixel, 0), 0), 1e-4);
    vec4 open = saturate(1.0 - texelFetch(environment_shadows, ivec3(pixel, 1), 0) / arriving);
    vec4 rest = texelFetch(environment_shadows, ivec3(pixel, 2), 0);
    // Where few rays have met the lobe, the whole sky's visibility stands in.
    const float PRIOR_WEIGHT = 0.01;
    float glossy = saturate((rest.x - rest.y + PRIOR_WEIGHT * open.a) / (rest.x + PRIOR_WEIGHT));
    return SkyVisibility(open.rgb, open.a, glossy, saturate(rest.z / arriving.a), saturate(rest.w / arriving.a));
}

// SSAO's estimate, replaced by the shadow maps' where those can be believed.
#define CORRECTED(estimate, mapped) mix(estimate, mix(mapped, min(mapped, estimate), sky.coarseness), sky.confidence)

// The radiance of a white matte surface there, before exposure.
vec3 indirect_diffuse(Surface surface, vec2 pixel) {
    if (HAS_INDIRECT(INDIRECT_HOST_DIFFUSE)) return texelFetch(diffuse_image, ivec2(pixel), 0).rgb / view.exposure;
    if (!HAS_INDIRECT(INDIRECT_SSAO | INDIRECT_ENVIRONMENT_SHADOWS)) return environment_diffuse(surface.normal);
    vec4 occlusion = READ_INDIRECT(INDIRECT_SSAO, ssao_image, pixel), ssgi = READ_INDIRECT(INDIRECT_SSGI, diffuse_image, pixel);
    SkyVisibility sky = sky_visibility(pixel);
    float estimate = saturate(1.0 - max(occlusion.w, ssgi.a)), open = CORRECTED(estimate, sky.sky);
    // Occluders that are on screen send SSGI's light, and the others the multi-bounce fit's.
    float on_screen = min(ssgi.a, 1.0 - open), off_screen = 1.0 - on_screen / max(1.0 - open, 1e-4);
    vec3 visibility = CORRECTED(vec3(estimate), sky.diffuse) + multi_bounce(open, surface.color) * off_screen;
    vec3 ibl = environment_diffuse(bent_normal(surface.normal, occlusion * (1.0 - sky.confidence)));
    return ibl * beyond_occlusion_map(surface, visibility) + ssgi.rgb * on_screen / (max(ssgi.a, 1e-4) * view.exposure);
}

// Lavis's own is the same from every side, so that no gradient creeps over the bands.
vec3 toon_ambient(vec2 pixel) {
    return HAS_INDIRECT(INDIRECT_HOST_DIFFUSE) ? texelFetch(diffuse_image, ivec2(pixel), 0).rgb / view.exposure : environment_mean();
}

// The fraction of a lobe that lies in a cone of open sky, taken as the overlap of two spherical caps.
float lobe_in_cone(vec3 lobe, float lobe_angle, vec3 axis, float open) {
    float margin = acos(sqrt(1.0 - open)) - acos(clamp(dot(lobe, axis), -1.0, 1.0));
    return smoothstep(-lobe_angle, lobe_angle, margin);
}

// Applies specular occlusion and SSR to the radiance that a lobe gets from IBL.
vec3 correct_specular(vec3 ibl, Surface surface, vec2 pixel, vec3 direction, float roughness) {
    if (HAS_INDIRECT(INDIRECT_HOST_SPECULAR)) return texelFetch(specular_image, ivec2(pixel), 0).rgb / view.exposure;
    if (HAS_INDIRECT(INDIRECT_SSAO | INDIRECT_ENVIRONMENT_SHADOWS)) {
        vec4 occlusion = READ_INDIRECT(INDIRECT_SSAO, ssao_image, pixel);
        SkyVisibility sky = sky_visibility(pixel);
        // A cone is a crude outline of the sky, so even a mirror's lobe is taken to be wide.
        float open = saturate(1.0 - occlusion.w), angle = mix(0.6, PI / 2.0, roughness);
        float unoccluded = max(lobe_in_cone(direction, angle, surface.normal, 1.0), 1e-3);
        float narrow = saturate(lobe_in_cone(direction, angle, bent_normal(surface.normal, occlusion), open) / unoccluded);
        float estimate = mix(narrow, open, roughness), visibility = CORRECTED(estimate, sky.glossy);
        ibl *= beyond_occlusion_map(surface, visibility + multi_bounce(visibility, surface.color));
    }
    vec4 ssr = READ_INDIRECT(INDIRECT_SSR, specular_image, pixel);
    return ibl * (1.0 - ssr.a) + ssr.rgb / view.exposure;
}

// The radiance that a glossy lobe around `direction` gathers, before exposure.
vec3 indirect_specular(Surface surface, vec2 pixel, vec3 direction, float roughness) {
    return correct_specular(environment_reflection(direction, roughness), surface, pixel, direction, roughness);
}

#undef CORRECTED
#undef HAS_INDIRECT
#undef READ_INDIRECT
