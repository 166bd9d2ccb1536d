#version 460
// Lights each cell of the fog's grid. Wronski, "Volumetric Fog", 2014.
// Lavapipe 22 crashes if a branch depends on the fourth uniform block, which would be the view.
#define FOG_BLOCK readonly buffer
#include "lib/lights.glsl"
#include "shadows/cascades.glsl"
#include "medium.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

// Where in its cell this frame samples, from 0 to 1 on each axis.
layout(push_constant) uniform Push { vec3 jitter; };
// The exposed radiance that lamps scatter toward the eye, and the share of the sun that is hidden.
layout(set = 2, binding = 0, rgba16f) uniform writeonly image3D cells;

// A lamp's mean scattered radiance between two distances along a sight. Its inverse square is integrated exactly,
// so a halo is smooth however thick the slices; all else is sampled at one point, chosen by equal angles.
// Kulla and Fajardo, "Importance Sampling Techniques for Path Tracing in Participating Media", 2012.
vec3 lamp_scattering(uint index, ViewRay ray, vec2 ends, float cell_width, float chance) {
    Lamp lamp = lamps[index];
    vec3 offset = lamp.position - view.eye - ray.origin;
    float nearest = dot(offset, ray.direction);
    vec3 aside = offset - ray.direction * nearest;
    // A cell cannot hold a peak narrower than itself.
    float miss = sqrt(dot(aside, aside) + square(0.4 * cell_width));
    vec2 angles = atan((ends - nearest) / miss);
    float reach = clamp(nearest + miss * tan(mix(angles.x, angles.y, chance)), ends.x, ends.y);
    vec3 position = ray.origin + ray.direction * reach, to_light;
    vec3 illuminance = lamp_illuminance(lamp, position, to_light);
    if (illuminance == vec3(0.0)) return illuminance;
    float mean_over_sample = (angles.y - angles.x) / (miss * (ends.y - ends.x)) * (dot(aside, aside) + square(reach - nearest));
    if (lamp.is_directional == 0) illuminance *= mean_over_sample;
    return illuminance * lamp_shadow_in_air(index, position) * fog_phase(dot(ray.direction, to_light));
}

void main() {
    ivec3 cell = ivec3(gl_GlobalInvocationID), size = imageSize(cells);
    if (any(greaterThanEqual(cell, size))) return;
    vec2 uv = (vec2(cell.xy) + jitter.xy) / vec2(size.xy);
    ViewRay ray = view_ray_through(position_at(uv, 1.0));
    vec2 ends = ray.slant * vec2(grid_depth_at(float(cell.z) / size.z), grid_depth_at(float(cell.z + 1) / size.z));
    // What lies behind a mirror must not light the air before it.
    ends.x = clamp(ray.start, ends.x, mix(ends.x, ends.y, 0.99));
    // Each two by two cells take four even steps through the slice, which integrate_froxels.comp averages.
    float chance = fract(jitter.z + float((cell.x & 1) * 2 + ((cell.x ^ cell.y) & 1)) / 4.0);
    vec3 position = ray.origin + ray.direction * mix(ends.x, ends.y, chance), radiance = vec3(0.0);
    if (HAS_LAMPS) {
        float cell_width = 2.0 * half_height_at(ray.origin + ray.direction * ends.y) / size.y;
        uint lamp;
        for (LampIterator walk = lamps_at(position, uv * view.size); next_lamp(walk, lamp);) {
            radiance += lamp_scattering(lamp, ray, ends, cell_width, chance);
        }
    }
    imageStore(cells, cell, vec4(storable(radiance * view.exposure), 1.0 - sun_shadow_in_air(position)));
}
