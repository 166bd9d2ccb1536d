// Indirect light on a surface: traced light with a fraction of IBL, or IBL alone, darkened by SSAO; or else a host's own.
// Jimenez et al., "Practical Real-Time Strategies for Accurate Indirect Occlusion", 2016.
#include "ibl.glsl"
#include "lib/detail/light_volume.glsl"
#include "samplers.glsl"
#include "surface.glsl"
#include "view.glsl"
#pragma lavis_input(indirect: IndirectLight = ssao_image, diffuse_image, specular_image)

// The mean direction of the occluded sky, and its cosine-weighted fraction.
layout(set = 0, binding = 13) uniform texture2D ssao_image;
// Exposed radiance.
layout(set = 0, binding = 14) uniform texture2D diffuse_image;
layout(set = 0, binding = 15) uniform texture2D specular_image;

#define HAS_INDIRECT(flags) ((INDIRECT_FLAGS & (flags)) != 0)
#define READ_INDIRECT(image, pixel) (texelFetch(image, ivec2(pixel), 0) / vec4(vec3(view.exposure), 1.0))

// GTAO's multi-bounce fit: the light that occluders of the surface's own color give back.
vec3 multi_bounce(float visibility, vec3 color) {
    vec3 a = 2.0404 * color - 0.3324, b = -4.7951 * color + 0.6417, c = 2.7552 * color + 0.6903;
    return max(((visibility * a + b) * visibility + c) * visibility - visibility, 0.0);
}

// The mean direction of a whole hemisphere is two thirds of its normal.
vec3 bent_normal(vec3 normal, vec4 occlusion) { return normalize_or(normal * (2.0 / 3.0) - occlusion.xyz, normal); }

// Callers multiply by the material's occlusion map, which shows the same creases, so only the darker of the two counts.
vec3 beyond_occlusion_map(Surface surface, vec3 visibility) { return min(visibility / max(surface.occlusion, 1e-3), 1.0); }

// `traced` is radiance and a fraction of `ibl`. The occlusion that rays found counts against the occlusion map, as SSAO does.
vec3 with_traced_light(Surface surface, vec4 traced, vec3 ibl, float unoccluded) {
    vec3 near = unoccluded + multi_bounce(unoccluded, surface.color);
    // Indoors they find all of the sky occluded, and the map's darker creases should still show.
    float found = max(traced.a, 0.5);
    return max(traced.rgb * beyond_occlusion_map(surface, found * near) / found + ibl * beyond_occlusion_map(surface, traced.a * near), 0.0);
}

// The radiance of a white matte surface there, before exposure.
vec3 indirect_diffuse(Surface surface, vec2 pixel) {
    if (HAS_INDIRECT(INDIRECT_HOST_DIFFUSE)) return READ_INDIRECT(diffuse_image, pixel).rgb;
    if (INDIRECT_FLAGS == 0) return environment_diffuse(surface.normal);
    vec4 occlusion = HAS_INDIRECT(INDIRECT_SSAO) ? texelFetch(ssao_image, ivec2(pixel), 0) : vec4(0.0);
    vec4 traced = HAS_INDIRECT(INDIRECT_TRACED_DIFFUSE) ? READ_INDIRECT(diffuse_image, pixel) : light_in_volume(surface.position, surface.normal);
    return with_traced_light(surface, traced, environment_diffuse(bent_normal(surface.normal, occlusion)), saturate(1.0 - occlusion.w));
}

// Rounds light to steps of brightness and of hue about `anchor`, which stays as it is.
vec3 banded_light(vec3 light, vec3 anchor) {
    // In stops. Each step's edge is a little soft, since the light under it is never quite still.
    const float EDGE = 0.02;
    // Of brightness, from cool to warm, and from green to magenta.
    const vec3 STEPS = vec3(1.0, 0.65, 1.0);
    vec3 reference = anchor + 1e-3 * luminance(anchor) + float(largest(anchor) == 0.0);
    vec3 stops = log2(max(light, 0.02 * largest(light) + 1e-12) / reference);
    float brightness = log2(max(luminance(light), 1e-12) / luminance(reference));
    vec3 steps = vec3(brightness, 0.5 * (stops.r - stops.b), 0.5 * (stops.r + stops.b) - stops.g) / STEPS;
    steps = (floor(steps) + smoothstep(0.5 - EDGE, 0.5 + EDGE, fract(steps))) * STEPS;
    // A painter keeps shade light and lets things show their own color in it. So below the anchor each step is drawn
    // shallower, up to a limit, and with less of the light's tint.
    const float MAX_LIFT = 3.5, GREYEST = 0.6;
    float depth = max(-steps.x, 0.0);
    vec3 hue = pow(reference * exp2(vec3(steps.y, -steps.z, -steps.y)), vec3(1.0 - GREYEST * saturate(depth / 3.0)));
    return hue * luminance(reference) / luminance(hue) * exp2(steps.x + min(0.6 * depth, MAX_LIFT));
}

// The environment's is the same from every side, and traced light is banded, so that no gradient creeps over the cels.
vec3 toon_ambient(vec3 position, vec2 pixel) {
    if (HAS_INDIRECT(INDIRECT_HOST_DIFFUSE)) return READ_INDIRECT(diffuse_image, pixel).rgb;
    if (!HAS_INDIRECT(INDIRECT_TRACED_DIFFUSE | INDIRECT_VOLUME)) return environment_mean();
    vec4 traced = HAS_INDIRECT(INDIRECT_TRACED_DIFFUSE) ? READ_INDIRECT(diffuse_image, pixel) : light_in_volume(position, vec3(0.0));
    return banded_light(max(traced.rgb + traced.a * environment_mean(), 0.0), environment_mean());
}

// The fraction of a lobe that lies in a cone of open sky, taken as the overlap of two spherical caps.
float lobe_in_cone(vec3 lobe, float lobe_angle, vec3 axis, float open) {
    float margin = acos(sqrt(1.0 - open)) - acos(clamp(dot(lobe, axis), -1.0, 1.0));
    return smoothstep(-lobe_angle, lobe_angle, margin);
}

// Applies traced light and specular occlusion to the radiance that a lobe gets from IBL.
vec3 correct_specular(vec3 ibl, Surface surface, vec2 pixel, vec3 direction, float roughness) {
    if (HAS_INDIRECT(INDIRECT_HOST_SPECULAR)) return READ_INDIRECT(specular_image, pixel).rgb;
    if (INDIRECT_FLAGS == 0) return ibl;
    float unoccluded = 1.0;
    if (HAS_INDIRECT(INDIRECT_SSAO)) {
        vec4 occlusion = texelFetch(ssao_image, ivec2(pixel), 0);
        // A cone is a crude outline of the sky, so even a mirror's lobe is taken to be wide.
        float open = saturate(1.0 - occlusion.w), angle = mix(0.6, PI / 2.0, roughness);
        float whole = max(lobe_in_cone(direction, angle, surface.normal, 1.0), 1e-3);
        float narrow = saturate(lobe_in_cone(direction, angle, bent_normal(surface.normal, occlusion), open) / whole);
        // A smooth surface's own rays have found what is near.
        unoccluded = mix(HAS_INDIRECT(INDIRECT_TRACED_SPECULAR) ? 1.0 : narrow, open, roughness);
    }
    vec4 traced = HAS_INDIRECT(INDIRECT_TRACED_SPECULAR) ? READ_INDIRECT(specular_image, pixel) : light_in_volume(surface.position, direction * (1.5 - 0.5 * roughness));
    return with_traced_light(surface, traced, ibl, unoccluded);
}

// The radiance that a glossy lobe around `direction` gathers, before exposure.
vec3 indirect_specular(Surface surface, vec2 pixel, vec3 direction, float roughness) {
    return correct_specular(environment_reflection(direction, roughness), surface, pixel, direction, roughness);
}

#undef HAS_INDIRECT
#undef READ_INDIRECT
