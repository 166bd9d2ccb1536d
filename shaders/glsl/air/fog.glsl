// What the fog does to the light from a point. Every surface comes through here, solid or see-through.
#include "lighting/environment.glsl"
#include "lighting/sun.glsl"
#include "medium.glsl"

const uint FOG_NONE = 0;
const uint FOG_PLAIN = 1;
const uint FOG_BEAMS = 2;

layout(constant_id = 19) const uint FOG_KIND = FOG_NONE;
// See fog_gather.comp.
layout(set = 0, binding = 24) uniform texture3D fog_beams;

struct Fogging {
    // Exposed radiance that the fog adds.
    vec3 light;
    float transmittance;
};

// The fog on the first `reach` of a sight that lies at `uv` in the picture.
Fogging fog_along(Sight sight, float reach, vec2 uv) {
    if (FOG_KIND == FOG_NONE) return Fogging(vec3(0.0), 1.0);
    float through = fog_transmittance(sight, reach), sunlit = 1.0 - through;
    // The phase function's first harmonic is g, and a matte face's is 2/3.
    vec3 sky = mix(environment_mean(), environment_diffuse(sight.direction * sign(fog.anisotropy + 1e-9)), min(1.5 * abs(fog.anisotropy), 1.0));
    vec3 light = (1.0 - through) * fog.ambient * sky;
    if (FOG_KIND == FOG_BEAMS) {
        float depth = min(reach / sight.slant, fog.grid_depth);
        // A texel holds the way to its slice's far end.
        float slice = grid_share_at(depth) - 0.5 / textureSize(fog_beams, 0).z;
        vec4 beams = textureLod(sampler3D(fog_beams, linear_clamp), vec3(uv, slice), 0.0);
        float in_grid = 1.0 - fog_transmittance(sight, depth * sight.slant);
        light += in_grid * beams.rgb / view.exposure;
        sunlit -= in_grid * beams.a;
    }
    if (HAS_SUN) light += sunlit * sun.illuminance * fog_phase(dot(sight.direction, sun.to_light));
    return Fogging(storable(light * fog.albedo * view.exposure), through);
}

Fogging fog_before(vec3 position, vec2 uv) {
    Sight sight = sight_through(position);
    return fog_along(sight, dot(position - sight.origin, sight.direction), uv);
}

// Exposed radiance that leaves a point, as it reaches the eye.
vec3 through_fog(Fogging fogging, vec3 radiance) { return radiance * fogging.transmittance + fogging.light; }

// The reverse: what a picture that is already fogged shows, as it was when it passed that point.
vec3 behind_fog(Fogging fogging, vec3 seen) { return max(seen - fogging.light, 0.0) / max(fogging.transmittance, 1e-3); }
