#version 460
// Tinted shadows: what glass leaves of the sun's light and of the lamps' on each surface. Shadow maps hold no glass.
#include "lib/trace.glsl"
#include "indirect/gathered.glsl"
#include "lib/gbuffer.glsl"
#include "lib/lights.glsl"
#include "rays/ray_counter.glsl"
#include "rays/through_glass.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(push_constant) uniform Push {
    int stride;
    float sun_reach;
    float lamp_radius;
};
// The sun's layer, and the lamps'.
layout(set = 2, binding = 1, rgba16f) uniform writeonly image2DArray tints;

// The two lamps that bring the most, as a direction and a distance. The others count as untinted.
struct LightSum {
    vec3 normal;
    vec4 rays[2];
    vec2 weights;
    float total;
};

void add_light(inout LightSum sum, LightSample light) {
    float weight = luminance(light.illuminance) * light.visibility * saturate(dot(sum.normal, light.direction));
    vec4 ray = vec4(light.direction, light.inverse_distance > 0.0 ? 1.0 / light.inverse_distance - lamp_radius : NO_END);
    sum.total += weight;
    if (weight > sum.weights.x) sum = LightSum(sum.normal, vec4[](ray, sum.rays[0]), vec2(weight, sum.weights.x), sum.total);
    else if (weight > sum.weights.y) sum = LightSum(sum.normal, vec4[](sum.rays[0], ray), vec2(sum.weights.x, weight), sum.total);
}

#include "lib/light_loop.glsl"

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID), pixel = pixel_of_texel(texel, stride, ivec2(stride / 2));
    if (any(greaterThanEqual(texel, imageSize(tints).xy))) return;
    Surface surface = surface_at(pixel);
    LightSum sum = LightSum(surface.geometric_normal, vec4[](vec4(0.0), vec4(0.0)), vec2(0.0), 0.0);
    bool is_lit = depth_at(pixel) > 0.0 && surface.shading != SHADING_UNLIT;
    LightReceiver receiver = surface_receiver(surface, vec2(pixel) + 0.5);
    receiver.filtering = CRISP_SHADOW;
    if (is_lit) gather_lamps(sum, receiver);

    vec3 of_sun = vec3(1.0), of_lamps = vec3(1.0);
    uint count = 0;
    // One loop, so that the shader holds one copy of the traversal.
    for (int i = HAS_SUN ? 0 : 1; i < (HAS_LAMPS ? 3 : 1) && is_lit; i++) {
        vec4 toward = i == 0 ? vec4(sun.to_light, sun_reach) : i == 1 ? sum.rays[0] : sum.rays[1];
        if (!(toward.w > 0.0)) continue;
        Ray ray = make_ray(surface.position + surface.geometric_normal * texel_width(surface.position, 1), toward.xyz, toward.w);
        ray.seeks_glass = true;
        vec3 tint = transmittance(ray);
        if (i == 0) of_sun = tint;
        else of_lamps -= (1.0 - tint) * (i == 1 ? sum.weights.x : sum.weights.y) / sum.total;
        count++;
    }
    count_rays(count);
    imageStore(tints, ivec3(texel, 0), vec4(of_sun, 1.0));
    imageStore(tints, ivec3(texel, 1), vec4(max(of_lamps, 0.0), 1.0));
}
