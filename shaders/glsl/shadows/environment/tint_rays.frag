#version 460
// Colored environment shadows: the transmittance of one face of a transparent surface, without refraction.
#include "gbuffer/fragment_point.glsl"
#include "lib/brdf.glsl"

layout(location = 0) out vec4 passing;

void main() {
    SurfacePoint point = fragment_point();
    Surface surface = evaluate_material(point);
    vec3 through = vec3(0.0);
    if (HAS_FEATURE(point, FEATURE_GLASS)) {
        // Of this view, only the matrix is aimed.
        vec3 along = normalize(transpose(view.clip_from_world)[2].xyz);
        float reflected = mix(f0_of_ior(MATERIAL_AT(point).layers.ior), 1.0, dielectric_weight(abs(dot(surface.normal, along))));
        float clear = MATERIAL_AT(point).layers.transmission * READ_MAP(point, MAP_TRANSMISSION).r * (1.0 - surface.metallic) * (1.0 - reflected);
        // A volume's two faces share its color.
        through = clear * (HAS_FEATURE(point, FEATURE_VOLUME) ? sqrt(surface.color * exp(-MATERIAL_AT(point).layers.absorption * material_thickness(point, surface))) : surface.color);
    }
    bool is_blended = HAS_FEATURE(point, FEATURE_BLENDED_GLASS) || !HAS_FEATURE(point, FEATURE_GLASS);
    float coverage = is_cut_out(point, surface.alpha) ? 0.0 : is_blended ? saturate(surface.alpha) : 1.0;
    passing = vec4(mix(vec3(1.0), through, coverage), 1.0);
}
