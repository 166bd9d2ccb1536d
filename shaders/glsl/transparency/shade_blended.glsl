// Forward shading of a see-through fragment.
#include "gbuffer/fragment_point.glsl"
#include "volumetrics/fog.glsl"
#include "npr/toon/character.glsl"
#include "see_through.glsl"

// Its premultiplied radiance and opacity.
vec4 shade_blended(out float coverage, out vec3 transmitted) {
    SurfacePoint point = fragment_point();
    vec3 emission;
    Surface surface = evaluate_material(point, emission);
    LayeredBsdf bsdf = evaluate_layers(point, surface, toward_eye(surface.position));
    vec3 light = storable(shade_forward(point, surface, bsdf, emission, gl_FragCoord.xy) * view.exposure);
    FogSample fog_sample = fog_before(surface.position, gl_FragCoord.xy / view.size);
    coverage = see_through_coverage(point, surface);
    transmitted = bsdf.transmitted;
    float opacity = 1.0 - saturate(luminance(transmitted));
    return vec4(light * fog_sample.transmittance + fog_sample.light * opacity, opacity) * coverage;
}
