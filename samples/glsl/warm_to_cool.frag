#version 460
// A painter's shading, after Gooch et al., 1998: shade is cool, light is warm, and an ember glows between them.
#include "lib/gbuffer.glsl"
#include "lib/indirect.glsl"
#include "lib/lights.glsl"

const vec3 COOL = vec3(0.3, 0.36, 1.0), EMBER = vec3(1.0, 0.2, 0.12), WARM = vec3(1.0, 0.9, 0.68);
layout(location = 0) out vec4 radiance;

struct LightSum { Surface surface; vec3 radiance; };

void add_light(inout LightSum sum, LightSample light) {
    vec3 normal = sum.surface.normal, halfway = normalize(light.direction + toward_eye(sum.surface.position));
    float lit = smoothstep(0.0, 0.6, dot(normal, light.direction)) * light.visibility;
    float highlight = smoothstep(0.98, 0.99, dot(normal, halfway)) * (1.0 - sum.surface.roughness);
    sum.radiance += light.illuminance / PI * (sum.surface.color * mix(EMBER, WARM, lit) * sqrt(lit) + highlight * lit);
}

#include "lib/light_loop.glsl"

void main() {
    Surface surface = surface_at(ivec2(gl_FragCoord));
    float ambient = luminance(indirect_diffuse(surface, gl_FragCoord.xy));
    LightSum sum = LightSum(surface, COOL * mix(surface.color, vec3(1.0), 0.3) * ambient);
    gather_lights(sum, surface_receiver(surface, gl_FragCoord.xy));
    radiance = vec4(storable(sum.radiance * view.exposure), 1.0);
}
