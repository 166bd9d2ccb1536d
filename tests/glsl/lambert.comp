#version 460
// Lambert's law under the direct lights, at each surface or at a point that is `offset` from it.
#include "lib/gbuffer.glsl"
#include "lib/lights.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(set = 2, binding = 0, rgba16f) writeonly uniform image2D lit;
layout(push_constant) uniform Lambert { vec3 offset; };

struct LightSum { vec3 normal, irradiance; };

void add_light(inout LightSum sum, LightSample light) {
    sum.irradiance += light.illuminance * light.visibility * saturate(dot(sum.normal, light.direction));
}

#include "lib/light_loop.glsl"

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID);
    if (any(greaterThanEqual(pixel, imageSize(lit))) || depth_at(pixel) == 0.0) return;
    Surface surface = surface_at(pixel);
    surface.position += offset;
    LightSum sum = LightSum(surface.normal, vec3(0.0));
    gather_lights(sum, surface_receiver(surface, offset == vec3(0.0) ? pixel + 0.5 : OFF_SCREEN));
    imageStore(lit, pixel, vec4(storable(surface.color / PI * sum.irradiance * view.exposure), 1.0));
}
