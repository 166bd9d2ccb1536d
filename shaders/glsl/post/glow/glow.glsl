// Glow: splits an emitter's light into a tight halo and the wide one that fog scatters.
#include "volumetrics/medium.glsl"

const uint HALO_IN_CLEAR_AIR = 0;
const uint HALO_THROUGH_FOG = 1;
const uint HALO_OF_FOG = 2;

layout(constant_id = 1) const uint HALO = HALO_IN_CLEAR_AIR;

vec4 glow_of(vec3 radiance, vec3 position) {
    vec3 light = radiance * view.exposure;
    if (HALO != HALO_IN_CLEAR_AIR) {
        ViewRay ray = view_ray_through(position);
        float straight = max(fog_transmittance(ray, distance(position, ray.origin)), 1e-30);
        // At optical depth t, the fraction t exp(-t) is scattered exactly once on the way.
        light *= HALO == HALO_OF_FOG ? -log(straight) * straight * medium.albedo : vec3(straight);
    }
    return vec4(storable(light), 0.0);
}
