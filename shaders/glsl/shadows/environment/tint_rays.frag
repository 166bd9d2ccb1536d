#version 460
// The share of a ray's light that passes one face of a see-through surface. The ray is not bent.
#include "lib/material.glsl"
#include "lib/brdf.glsl"

layout(location = 0) out vec4 passing;

void main() {
    Surface surface = material_surface();
    vec3 through = vec3(0.0);
    if (has_feature(FEATURE_GLASS)) {
        // Of this view, only the matrix is aimed.
        vec3 along = normalize(transpose(view.clip_from_world)[2].xyz);
        float reflected = mix(f0_of_ior(material.layers.ior), 1.0, dielectric_weight(abs(dot(surface.normal, along))));
        float clear = material.layers.transmission * read_map(MAP_TRANSMISSION).r * (1.0 - surface.metallic) * (1.0 - reflected);
        // A volume's two faces share its color.
        through = clear * (has_feature(FEATURE_VOLUME) ? sqrt(surface.color * exp(-material.layers.absorption * material_thickness(surface))) : surface.color);
    }
    bool is_blended = has_feature(FEATURE_BLENDED_GLASS) || !has_feature(FEATURE_GLASS);
    float coverage = is_cut_out(surface.alpha) ? 0.0 : is_blended ? saturate(surface.alpha) : 1.0;
    passing = vec4(mix(vec3(1.0), through, coverage), 1.0);
}
