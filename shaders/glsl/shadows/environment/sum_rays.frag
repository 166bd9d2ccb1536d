#version 460
// Environment shadows, by a ratio estimator: sums the rays' light at each pixel, and its blocked part. Their ratio
// has no noise where nothing or all is. Heitz et al., "Combining Analytic Direct Illumination and Stochastic Shadows", 2018.
#include "lib/gbuffer.glsl"
#include "shadows/pcf.glsl"
#include "rays.glsl"

layout(constant_id = 0) const bool HAS_TINTS = false;
layout(push_constant) uniform Push {
    // The sphere that the maps hold.
    vec3 center;
    float radius;
};
layout(set = 2, binding = 0) readonly buffer Chosen { EnvironmentRay chosen[]; };
layout(set = 2, binding = 1) uniform texture2DArray maps;
// The transmittance of the transparent surfaces in front of the nearest opaque one.
layout(set = 2, binding = 2) uniform texture2DArray tints;
// As `indirect.glsl` reads them.
layout(location = 0) out vec4 arriving;
layout(location = 1) out vec4 blocked;
layout(location = 2) out vec4 glossy;

// A narrower lobe would fall between the rays.
const float SHARPEST_LOBE = 50.0;
// Maps miss the creases where a texel spans this many pixels.
const vec2 TOO_COARSE = vec2(3.0, 10.0);

void main() {
    Surface surface = surface_at(ivec2(gl_FragCoord));
    float texel = 2.0 / textureSize(maps, 0).x, alpha = square(surface.roughness);
    vec3 point = (surface.position - center) / radius;
    vec3 lobe = normalize(mix(reflect(-toward_eye(surface.position), surface.normal), surface.normal, alpha));
    // GGX as a spherical Gaussian. Wang et al., "All-Frequency Rendering of Dynamic, Spatially-Varying Reflectance", 2009.
    float sharpness = min(0.5 / max(square(alpha), 1e-6), SHARPEST_LOBE);

    arriving = blocked = glossy = vec4(0.0);
    [[unroll]] for (uint i = 0; i < RAYS_IN_A_FRAME; i++) {
        EnvironmentRay ray = chosen[i];
        if (dot(ray.to_light, surface.geometric_normal) <= 0.0) continue;
        vec3 lifted = point + normal_offset(surface.geometric_normal, ray.to_light) * texel;
        vec3 place = lifted * mat3(ray.across, ray.down, ray.to_light) * 0.5 + 0.5;
        vec3 tint = HAS_TINTS ? textureLod(sampler2DArray(tints, linear_clamp), vec3(place.xy, i), 0.0).rgb : vec3(1.0);
        vec4 shadow = 1.0 - compare_shadow(maps, place.xy, i, place.z) * vec4(tint, luminance(tint));
        vec4 light = vec4(ray.radiance, 1.0) * ray.solid_angle * saturate(dot(ray.to_light, surface.normal));
        arriving += light;
        blocked += light * shadow;
        glossy.xy += vec2(1.0, shadow.a) * luminance(light.rgb) * exp(sharpness * (dot(lobe, ray.to_light) - 1.0));
    }
    float pixel = 2.0 * half_height_at(surface.position) / view.size.y;
    float confidence = saturate((1.0 - length(point)) * 100.0 / FADING_PERCENT);
    glossy.zw = vec2(confidence, smoothstep(TOO_COARSE.x, TOO_COARSE.y, texel * radius / pixel)) * arriving.a;
}
