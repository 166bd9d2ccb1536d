#version 460
// IBL prefiltering: fills the atlas with the first half of the split sum, and with irradiance.
//
// Each sample reads the level of the pyramid whose texels are as wide as the gap between samples, so a sun is
// never missed or hit (Křivánek and Colbert, "Real-time Shading with Filtered Importance Sampling", 2008).
// Samples thin out as the inverse square of the angle, more slowly than the lobe, so its long tail is smooth too.
#include "atlas.glsl"
#include "lib/brdf.glsl"
#include "spiral.glsl"

// How many times its own solid angle a sample covers. At 1, a sun leaves ripples of a few percent.
const float OVERLAP = 2.0;

layout(set = 2, binding = 0) uniform texture2D panorama;
layout(set = 2, binding = 1) uniform texture2D pyramid;
// For a texel of the largest blurred tile. Smaller tiles afford more.
layout(push_constant) uniform Push { uint samples; };
layout(location = 0) out vec4 filtered;

// The BRDF times n·l, for an eye on the normal.
float lobe(float tile, float alpha, float n_dot_l) {
    float glossy = ggx_distribution(sqrt(0.5 + 0.5 * n_dot_l), alpha) * smith_visibility(n_dot_l, 1.0, alpha);
    return (tile == DIFFUSE_TILE ? 1.0 : glossy) * n_dot_l;
}

vec3 blurred(float tile, vec3 normal, uint count) {
    vec3 tangent = normalize_or(vec3(normal.z, 0.0, -normal.x), vec3(1.0, 0.0, 0.0));
    mat3 frame = mat3(tangent, cross(normal, tangent), normal);
    // In terms of 1 - n·l, the density of samples is 1 / (core + that).
    float alpha = square(tile / float(ROUGHEST_TILE)), core = 2.0 * square(alpha), span = log(1.0 + 1.0 / core);
    float texel_area = square(PI / float(textureSize(pyramid, 0).y)), last_level = float(textureQueryLevels(pyramid) - 1);
    vec4 sum = vec4(0.0);
    for (uint i = 0; i < count; i++) {
        float spread = core * exp(span * (float(i) + 0.5) / float(count)), area = 2.0 * PI * spread * span / float(count);
        vec3 to_light = on_spiral(i, 1.0 + core - spread);
        float level = clamp(0.5 * log2(OVERLAP * area / texel_area), 0.0, last_level);
        sum += vec4(read_panorama(pyramid, frame * to_light, level), 1.0) * lobe(tile, alpha, to_light.z) * area;
    }
    return sum.rgb / sum.a;
}

// Over every texel of a level with that many rows, which leaves no noise at all.
vec3 summed(float tile, vec3 normal, int rows) {
    int level = findMSB(textureSize(pyramid, 0).y) - findMSB(max(rows, 1));
    float alpha = square(tile / float(ROUGHEST_TILE)), pitch = PI / float(max(rows, 1));
    mat2 turn = mat2(cos(pitch), sin(pitch), -sin(pitch), cos(pitch));
    vec4 sum = vec4(0.0);
    for (int y = 0; y < rows; y++) {
        float up = cos((float(y) + 0.5) * pitch), girth = sin((float(y) + 0.5) * pitch);
        vec2 around = -girth * vec2(cos(0.5 * pitch), sin(0.5 * pitch));
        for (int x = 0; x < 2 * rows; x++, around = turn * around) {
            float n_dot_l = saturate(dot(normal.xz, around) + normal.y * up);
            sum += vec4(texelFetch(pyramid, ivec2(x, y), level).rgb, 1.0) * lobe(tile, alpha, n_dot_l) * girth;
        }
    }
    return sum.rgb / sum.a;
}

void main() {
    vec2 texel = floor(gl_FragCoord.xy);
    float tile = 0.0;
    for (uint next = 1; next <= DIFFUSE_TILE; next++) {
        if (all(greaterThanEqual(texel, atlas_tile(next).xy))) tile = next;
    }
    vec3 place = atlas_tile(tile);
    vec3 direction = tile_direction(texel - place.xy, place.z);
    bool is_inside = all(lessThan(texel, place.xy + place.z));
    // A lobe that is several texels of a coarse level wide is summed; the rest are sampled.
    bool is_summed = textureQueryLevels(pyramid) > 1 && tile >= 3.0;
    // A count of 0, and not a branch, is what spares a software driver a loop.
    uint count = tile == 0.0 || !is_inside || is_summed ? 0 : samples * GLOSSY_TILE_SIZE / uint(place.z);
    int rows = !is_inside || !is_summed ? 0 : tile == DIFFUSE_TILE ? 64 : 32;
    vec3 radiance = mix(blurred(tile, direction, count), summed(tile, direction, rows), bvec3(is_summed));
    filtered = vec4(storable(tile == 0.0 ? read_panorama(panorama, direction, 0.0) : radiance), 1.0);
}
