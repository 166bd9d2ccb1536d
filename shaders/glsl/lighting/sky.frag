#version 460
// Skybox: the environment, plus what is too small for the sky's panorama: its sun or moon, and stars.
#include "lib/view.glsl"
#include "lib/ibl.glsl"

// In radians: three times the real one, which would be a speck.
const float DISC_RADIUS = 0.014;
// How many cells of the octahedral square there are each way. Each has one star, and most are too faint to see.
const float STAR_CELLS = 90.0;
const float STAR_RADIUS = 0.0007;

layout(constant_id = 0) const bool HAS_STARS = false;
layout(push_constant) uniform Push {
    vec3 to_disc;
    float starlight;
    vec3 disc_radiance;
};
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 radiance;

// `blur` is a pixel's width in radians. A star narrower than that is spread over it, so that it does not twinkle.
vec3 stars(vec3 direction, float blur) {
    vec2 cell = floor(to_octahedral(direction.xzy) * STAR_CELLS);
    // Jarzynski and Olano's pcg3d, cut short.
    uvec3 bits = uvec3(ivec3(cell, 7)) * 1664525u + 1013904223u;
    bits += bits.yzx * bits.zxy;
    bits ^= bits >> 16;
    vec3 random = vec3((bits + bits.yzx * bits.zxy) >> 8) / 16777216.0;
    vec3 star = from_octahedral((cell + 0.25 + 0.5 * random.xy) / STAR_CELLS).xzy;
    float radius = max(STAR_RADIUS, 0.7 * blur), shape = exp(-square(distance(star, direction) / radius)) * square(STAR_RADIUS / radius);
    return mix(vec3(1.0, 0.85, 0.7), vec3(0.7, 0.85, 1.0), random.x) * pow(random.z, 40.0) * shape * smoothstep(0.03, 0.3, direction.y);
}

void main() {
    vec3 ray = ray_at(uv), light = environment_radiance(ray);
    float blur = 2.0 * view.half_extent.y / view.size.y * float(view.is_orthographic == 0) + 1e-6;
    float disc = saturate((DISC_RADIUS - distance(ray, to_disc)) / blur + 0.5) * saturate(ray.y / blur + 0.5);
    if (HAS_STARS) light += starlight * stars(to_environment(ray), blur);
    radiance = vec4(storable((light + disc * disc_radiance) * view.exposure), 1.0);
}
