#version 460
// Planar reflection: composites one plane's reflection onto the mirrors in it.
#include "lib/gbuffer.glsl"
#include "lib/shade.glsl"
#include "plane.glsl"
#include "post/disc.glsl"

// Otherwise every mirror in the plane is smooth bare metal, and there is no pyramid.
layout(constant_id = 0) const bool IS_IMPERFECT = false;
layout(set = 2, binding = 1) uniform texture2D reflection;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 radiance;

// How far a point may be from the plane, as a fraction of its distance from the eye.
const float TOLERANCE = 0.002;
const int TAPS = 12;

vec4 read_reflection(vec2 place, float level) { return textureLod(sampler2D(reflection, linear_clamp), place, level); }

// A Gaussian as wide as the lobe at the hit. At grazing angles it narrows sideways, as on a wet street.
vec3 rough_reflection(Surface surface, vec2 center, float cosine) {
    vec2 texels = vec2(textureSize(reflection, 0));
    float texels_per_height = texels.y * plane.reflection_window.y, angle = 1.4 * square(surface.roughness);
    float hit_distance = read_reflection(center, 2.0).a;
    hit_distance = read_reflection(center, log2(max(angle * hit_distance * texels_per_height, 1.0))).a;

    float width = angle * hit_distance * texels_per_height, narrowing = max(cosine, 0.25);
    vec2 along = normalize(uv_step(surface.position, plane.equation.xyz) * view.size + vec2(0.0, 1e-9));
    mat2 kernel = mat2(along / texels, vec2(-along.y, along.x) * narrowing / texels) * width;
    vec3 tilt = surface.normal - surface.geometric_normal;
    center += uv_step(surface.position, tilt * 4.0 * hit_distance * half_height_at(surface.position)) * plane.reflection_window.xy;

    float level = log2(max(width * sqrt(narrowing), 1.0));
    vec3 sum = vec3(0.0);
    for (int i = 0; i < TAPS; i++) {
        float radius = sqrt(-log(1.0 - (i + 0.5) / TAPS));
        sum += read_reflection(center + kernel * vec2(cos(i * GOLDEN_ANGLE), sin(i * GOLDEN_ANGLE)) * radius, level).rgb;
    }
    return sum / TAPS;
}

// All but the reflection of the surroundings: the diffuse base, and the lights' own highlights.
vec3 own_light(Surface surface, float fresnel) {
    vec3 ambient = surface.color * indirect_diffuse(surface, gl_FragCoord.xy) * surface.occlusion;
    surface.occlusion = 0.0;
    vec3 direct = shade(surface, gl_FragCoord.xy);
    float matte = (1.0 - surface.metallic) * (1.0 - fresnel);
    if (surface.shading == SHADING_UNLIT || is_toon(surface)) return direct * matte;
    return ambient * matte + (surface.roughness > 0.0 || surface.metallic < 1.0 ? direct : vec3(0.0));
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord);
    Surface surface = surface_at(pixel);
    bool is_in_plane = abs(height_over_plane(surface.position)) <= TOLERANCE * length(surface.position);
    bool is_mirror = (id_at(pixel) & ID_MIRROR) != 0 && is_in_plane && abs(dot(plane.equation.xyz, surface.geometric_normal)) > 0.9;
    float cosine = abs(dot(plane.equation.xyz, toward_eye(surface.position)));
    vec3 fresnel = schlick_fresnel(mix(vec3(DIELECTRIC_REFLECTANCE), surface.color, surface.metallic), cosine);
    vec3 own = IS_IMPERFECT ? storable(own_light(surface, fresnel.g) * view.exposure) : vec3(0.0);
    if (!is_mirror) discard;
    vec2 center = reflection_uv(uv, surface.position);
    radiance = vec4(own + fresnel * (IS_IMPERFECT ? rough_reflection(surface, center, cosine) : read_reflection(center, 0.0).rgb), 1.0);
}
