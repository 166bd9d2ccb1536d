// The fog's participating medium: its density, its phase function, and its froxel grid.
#include "lib/math.glsl"
#include "lib/view.glsl"
#pragma lavis_input(fog: FogVolume = medium)

#ifndef FOG_BLOCK
#define FOG_BLOCK uniform
#endif

layout(set = 0, binding = 23) FOG_BLOCK Fog {
    vec3 albedo;
    float density;
    float mist_density;
    // Relative to the eye.
    float mist_level;
    float mist_falloff;
    float end;
    float anisotropy;
    float ambient;
    // The depth at which the grid ends.
    float grid_depth;
} medium;

// The foggy part of a view ray: from `start` to `end` along it.
struct ViewRay {
    vec3 origin, direction;
    float start, end;
    // The distance along it for each unit of depth.
    float slant;
};

// In a reflection it starts at the mirror, since the view that shows the mirror fogs the way there.
ViewRay view_ray_through(vec3 position) {
    ViewRay ray;
    ray.direction = -toward_eye(position);
    ray.origin = view.is_orthographic != 0 ? position - view.forward * dot(position, view.forward) : vec3(0.0);
    float outside = -dot(view.clip_plane, vec4(ray.origin, 1.0));
    ray.start = outside > 0.0 ? min(outside / max(dot(view.clip_plane.xyz, ray.direction), 1e-9), medium.end) : 0.0;
    ray.end = medium.end;
    ray.slant = 1.0 / max(dot(ray.direction, view.forward), 1e-4);
    return ray;
}

// The mist between its level and a height, in falloffs and at unit density.
float mist_up_to(float height) { return min(height, 0.0) + 1.0 - exp(-max(height, 0.0)); }

// Transmittance over the first `ray_length` of a ray: Beer and Lambert's law, in closed form.
float fog_transmittance(ViewRay ray, float ray_length) {
    vec2 ends = vec2(ray.start, clamp(ray_length, ray.start, ray.end));
    vec2 heights = (ray.origin.y + ray.direction.y * ends - medium.mist_level) / medium.mist_falloff;
    float climb = heights.y - heights.x;
    // On a level path the quotient is all rounding.
    float mean = abs(climb) > 0.02 ? (mist_up_to(heights.y) - mist_up_to(heights.x)) / climb : exp(-max(heights.x + 0.5 * climb, 0.0));
    return exp(-(medium.density + medium.mist_density * mean) * (ends.y - ends.x));
}

// The phase function, by the cosine of the scattering angle. Henyey and Greenstein, 1941.
float fog_phase(float cosine) {
    float g = medium.anisotropy, spread = inversesqrt(1.0 + g * g - 2.0 * g * cosine);
    return (1.0 - g * g) / (4.0 * PI) * spread * spread * spread;
}

// Slices thicken with depth. `fraction` runs from 0 at the eye to 1 at the grid's end.
float grid_depth_at(float fraction) { return medium.grid_depth * fraction * fraction; }

float grid_fraction_at(float depth) { return sqrt(max(depth / medium.grid_depth, 0.0)); }
