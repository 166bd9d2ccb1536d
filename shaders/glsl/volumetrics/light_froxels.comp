#version 460
// Lights each froxel of the fog's volume. Wronski, "Volumetric Fog", 2014.
// Lavapipe 22 crashes if a branch depends on the fourth uniform block, which would be the view.
#define FOG_BLOCK readonly buffer
#include "lib/detail/light_volume.glsl"
#include "lib/lights.glsl"
#include "sky_in_fog.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

// Where in its cell this frame samples, from 0 to 1 on each axis.
layout(push_constant) uniform Push { vec3 jitter; };
// The exposed radiance that lamps and traced light scatter toward the eye, and the fraction of the sun that is shadowed.
layout(set = 2, binding = 0, rgba16f) uniform writeonly image3D cells;

// One froxel's segment of a view ray.
struct LightSum {
    ViewRay ray;
    vec2 ends;
    float width, random;
    // What turns the present lamp's sample into its mean over the segment.
    float weight;
    vec3 radiance;
    float sun_visibility;
};

// Equiangular sampling. A lamp's inverse square is integrated exactly, so a halo is smooth however thick the slices.
// Kulla and Fajardo, "Importance Sampling Techniques for Path Tracing in Participating Media", 2012.
vec3 equiangular_point(inout LightSum sum, Lamp lamp) {
    vec3 offset = lamp.position - view.eye - sum.ray.origin;
    float nearest = dot(offset, sum.ray.direction);
    vec3 aside = offset - sum.ray.direction * nearest;
    // A froxel cannot hold a peak narrower than itself.
    float miss = sqrt(dot(aside, aside) + square(0.4 * sum.width));
    vec2 angles = atan((sum.ends - nearest) / miss);
    float along = clamp(nearest + miss * tan(mix(angles.x, angles.y, sum.random)), sum.ends.x, sum.ends.y);
    float weight = (angles.y - angles.x) / (miss * (sum.ends.y - sum.ends.x)) * (dot(aside, aside) + square(along - nearest));
    sum.weight = lamp.is_directional == 0 ? weight : 1.0;
    return sum.ray.origin + sum.ray.direction * along;
}

// The sun's light is added exactly at each pixel, so only its shadow is stored.
void add_light(inout LightSum sum, LightSample light) {
    if (light.is_sun) sum.sun_visibility = light.visibility;
    else sum.radiance += light.illuminance * sum.weight * light.visibility * fog_phase(dot(sum.ray.direction, light.direction));
}

#define POINT_FOR_LAMP(sum, receiver, lamp) equiangular_point(sum, lamp)
#include "lib/light_loop.glsl"

void main() {
    ivec3 cell = ivec3(gl_GlobalInvocationID), size = imageSize(cells);
    if (any(greaterThanEqual(cell, size))) return;
    vec2 uv = (vec2(cell.xy) + jitter.xy) / vec2(size.xy);
    ViewRay ray = view_ray_through(position_at(uv, 1.0));
    vec2 ends = ray.slant * vec2(grid_depth_at(float(cell.z) / size.z), grid_depth_at(float(cell.z + 1) / size.z));
    // What lies behind a mirror must not light the air before it.
    ends.x = clamp(ray.start, ends.x, mix(ends.x, ends.y, 0.99));
    // Each two by two cells take four even steps through the slice, which integrate_froxels.comp averages.
    float random = fract(jitter.z + float((cell.x & 1) * 2 + ((cell.x ^ cell.y) & 1)) / 4.0);
    float width = 2.0 * half_height_at(ray.origin + ray.direction * ends.y) / size.y;
    LightSum sum = LightSum(ray, ends, width, random, 1.0, vec3(0.0), 1.0);
    vec3 position = ray.origin + ray.direction * mix(ends.x, ends.y, random);
    gather_lights(sum, volume_receiver(position, uv * view.size));
    if ((INDIRECT_FLAGS & INDIRECT_VOLUME) != 0) sum.radiance += medium.ambient * ambient_in_air(position, sky_in_fog(ray.direction));
    imageStore(cells, cell, vec4(storable(sum.radiance * view.exposure), 1.0 - sum.sun_visibility));
}
