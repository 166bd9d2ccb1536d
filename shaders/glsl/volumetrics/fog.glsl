// Volumetric fog's in-scattering and transmittance, for opaque and transparent surfaces alike.
#include "lib/detail/sun.glsl"
#include "sky_in_fog.glsl"
#pragma lavis_input(fog: FogVolume = fog_kind, fog_froxels)

const uint FOG_NONE = 0;
const uint FOG_PLAIN = 1;
const uint FOG_FROXELS = 2;
// The froxels hold the ambient light too.
const uint FOG_TRACED_FROXELS = 3;

layout(constant_id = 19) const uint FOG_KIND = FOG_NONE;
// See integrate_froxels.comp.
layout(set = 0, binding = 24) uniform texture3D fog_froxels;

struct FogSample {
    // Exposed radiance that the fog adds.
    vec3 light;
    float transmittance;
};

// The fog on the first `ray_length` of the view ray that lies at `uv` in the image.
FogSample fog_along(ViewRay ray, float ray_length, vec2 uv) {
    if (FOG_KIND == FOG_NONE) return FogSample(vec3(0.0), 1.0);
    float through = fog_transmittance(ray, ray_length), sunlit = 1.0 - through;
    float skylit = 1.0 - through;
    vec3 light = vec3(0.0);
    if (FOG_KIND >= FOG_FROXELS) {
        float depth = min(ray_length / ray.slant, medium.grid_depth);
        // A texel holds the way to its slice's far end.
        float slice = grid_fraction_at(depth) - 0.5 / textureSize(fog_froxels, 0).z;
        vec4 froxels = textureLod(sampler3D(fog_froxels, linear_clamp), vec3(uv, slice), 0.0);
        float in_grid = 1.0 - fog_transmittance(ray, depth * ray.slant);
        light += in_grid * froxels.rgb / view.exposure;
        sunlit -= in_grid * froxels.a;
        if (FOG_KIND == FOG_TRACED_FROXELS) skylit = max(skylit - in_grid, 0.0);
    }
    light += skylit * medium.ambient * sky_in_fog(ray.direction);
    if (HAS_SUN) light += sunlit * sun.illuminance * fog_phase(dot(ray.direction, sun.to_light));
    return FogSample(storable(light * medium.albedo * view.exposure), through);
}

FogSample fog_before(vec3 position, vec2 uv) {
    ViewRay ray = view_ray_through(position);
    return fog_along(ray, dot(position - ray.origin, ray.direction), uv);
}

// Exposed radiance that leaves a point, as it reaches the eye.
vec3 through_fog(FogSample fog_sample, vec3 radiance) { return radiance * fog_sample.transmittance + fog_sample.light; }

// The reverse: what an image that is already fogged shows, as it was when it passed that point.
vec3 behind_fog(FogSample fog_sample, vec3 fogged) { return max(fogged - fog_sample.light, 0.0) / max(fog_sample.transmittance, 1e-3); }
