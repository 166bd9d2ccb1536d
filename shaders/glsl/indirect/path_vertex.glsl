// A surface as real-time paths see it: matte, or one glossy lobe if it is polished metal.
#include "lib/detail/sampling.glsl"
#include "rays/emitter_sampling.glsl"
#include "rays/through_glass.glsl"

struct PathVertex {
    // Just off the surface.
    vec3 position;
    vec3 normal;
    // The triangle's own. It is 0 in the air, where a path may leave in any direction.
    vec3 face_normal;
    vec3 to_eye;
    float roughness;
    bool is_glossy;
};

// Rougher metal scatters much as a matte surface does.
const float MAX_GLOSSY_ROUGHNESS = 0.45;

// Maps that only add detail are not read.
Surface coarse_material(inout SurfacePoint point, out vec3 emission) {
    point.maps &= 1u << MAP_BASE_COLOR | 1u << MAP_METALLIC_ROUGHNESS | 1u << MAP_EMISSIVE;
    Surface surface = evaluate_material(point, emission);
    emission = emitted(point, surface, emission);
    return surface;
}

// All that both lobes reflect.
vec3 total_albedo(SurfacePoint point, Surface surface) {
    const float MEAN_GLOSS = 0.05;
    float gloss = HAS_FEATURE(point, FEATURE_SPECULAR) ? MEAN_GLOSS * MATERIAL_AT(point).layers.specular : MEAN_GLOSS;
    // What shines through a leaf is not followed.
    if (HAS_FEATURE(point, FEATURE_DIFFUSE_TRANSMISSION)) surface.color *= 1.0 - MATERIAL_AT(point).layers.diffuse_transmission;
    return mix(saturate(surface.color), vec3(1.0), gloss * (1.0 - surface.metallic));
}

// The BSDF times the cosine, for a white surface.
float scattering(PathVertex at, vec3 to_light) {
    float cosine = dot(at.face_normal, to_light) > 0.0 ? saturate(dot(at.normal, to_light)) : 0.0;
    if (!at.is_glossy) return cosine / PI;
    // No shadow ray finds the highlight in a mirror.
    const float SMOOTHEST = 0.1;
    float alpha = square(at.roughness), n_dot_h = saturate(dot(at.normal, normalize_or(at.to_eye + to_light, at.normal)));
    return at.roughness < SMOOTHEST ? 0.0 : cosine * ggx_distribution(n_dot_h, alpha) * smith_visibility(cosine, max(dot(at.normal, at.to_eye), 0.01), alpha);
}

// A shading normal may send a ray into the surface.
vec3 above_face(PathVertex at, vec3 direction) { return direction - 2.0 * at.face_normal * min(dot(direction, at.face_normal), 0.0); }

vec3 scatter(PathVertex at, vec2 random) {
    // A point of a sphere that touches the surface is cosine distributed. It needs no tangents, which neighbors might not share.
    vec3 direction = normalize_or(at.normal + sphere_point(random.yx), at.normal);
    if (at.is_glossy) {
        mat3 frame = frame_of(at.normal);
        vec3 to_eye = at.to_eye * frame;
        to_eye.z = max(to_eye.z, 0.01);
        direction = reflect(-at.to_eye, frame * sample_visible_normal(to_eye, vec2(square(at.roughness)), random));
    }
    return above_face(at, direction);
}
