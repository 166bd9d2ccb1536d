#version 460
// Only compiled: it uses the promised names that no other shader here does, so that renaming one fails the build.
#include "lib/groups.glsl"
#include "lib/indirect.glsl"
#include "lib/lights.glsl"
#include "lib/material.glsl"

layout(local_size_x = 1) in;
layout(set = 2, binding = 0) buffer Sums { vec4 sums[]; };

struct LightSum { float suns; };

void add_light(inout LightSum sum, LightSample light) { sum.suns += float(light.is_sun); }

#include "lib/light_loop.glsl"

void main() {
    vec3 v = sums[linear_group()].xyz;
    SurfacePoint point = surface_point(0, v, v, v.xy);
    point.tangent = point.uvs = point.color = sums[0];
    point.is_front_face = false;
    point.uv_gradients = mat2x4(0.5);
    Surface surface = evaluate_material(point);
    surface.material_slot = instance_material(0);
    surface.shading = surface.alpha > 0.5 ? SHADING_TOON : SHADING_UNLIT;

    LightSum sum = LightSum(sun_shadow(v, v));
    LightReceiver receiver = volume_receiver(v, OFF_SCREEN);
    gather_sun(sum, receiver);
    gather_lamps(sum, receiver);
    v += environment_radiance(v) + environment_diffuse(v) + environment_reflection(v, 0.5);
    v += indirect_diffuse(surface, v.xy) + indirect_specular(surface, v.xy, v, 0.5);
    v += normalize_or(ray_at(v.xy), v) * spread_at(half_height_at(v)) * min(largest(v), BRIGHTEST);
    sums[linear_group()] = vec4(v, sum.suns);
}
