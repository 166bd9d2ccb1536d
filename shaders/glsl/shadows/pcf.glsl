// Shadow map filters, for the sun and the lamps alike: PCF (percentage-closer filtering) and PCSS.
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_spirv_intrinsics : require
#include "lib/math.glsl"
#include "lib/samplers.glsl"
#pragma lavis_input(shadows: ShadowMaps = shadow_flags)

const uint SHADOWS_SOFT = 1u << 0;
const uint SHADOWS_OF_LAMPS = 1u << 1;
const uint SHADOWS_OF_SUN = 1u << 2;
const uint SHADOWS_SUN_MASK = 1u << 3;
const uint SHADOWS_LAMP_MASKS = 1u << 4;
// A tint map holds what see-through casters leave of the light, and so is right only on opaque surfaces.
const uint SHADOWS_TINTED = 1u << 5;
// The second half of its layers holds the nearest such caster's depth and tint, for the see-through surfaces behind it.
const uint SHADOWS_TINTED_BY_NEAREST = 1u << 6;
layout(constant_id = 17) const uint SHADOW_FLAGS = 0;

// The PCF kernel's support in texels. The normal offset is as large, which prevents shadow acne.
const float PCF_SUPPORT = 2.2;
// A disc of this radius blurs as much as the PCF kernel.
const float PCF_RADIUS = 1.3;
const int SEARCH_TAPS = 8, MAX_DISC_TAPS = 16;
// A turn by the golden angle.
const mat2 GOLDEN_TURN = mat2(-0.7373688, 0.6754903, -0.6754903, -0.7373688);

struct ShadowFilter {
    // One comparison and no more, which is enough for a point in the air.
    bool is_single_tap;
    // 1 for edges that soften away from the caster, 0 for crisp ones.
    float softness;
    // From 0 to 1. It rotates the taps.
    float noise;
};

const ShadowFilter CRISP_SHADOW = ShadowFilter(false, 0.0, 0.0), SHADOW_IN_AIR = ShadowFilter(true, 0.0, 0.0);

// Interleaved gradient noise. Jimenez, "Next Generation Post Processing in Call of Duty", 2014.
ShadowFilter soft_shadow(vec2 pixel, float softness) {
    return ShadowFilter(false, softness, fract(52.9829189 * fract(dot(pixel, vec2(0.06711056, 0.00583715)))));
}

// A receiver as a map sees it. Lengths are in texels.
struct ShadowLookup {
    vec2 texel;
    float depth, layer;
    // The receiver's change of depth for each texel.
    vec2 slope;
    // The penumbra's radius for each unit of depth between caster and receiver, and its maximum.
    float spread, max_radius;
};

// How far to move a receiver, in texels. Holbert, "Saying Goodbye to Shadow Acne", 2011.
// `back` points out of the map toward its light.
vec3 normal_offset(vec3 normal, vec3 back) { return normal * (PCF_SUPPORT * length(cross(normal, back)) + 0.5); }

vec3 shadow_tint(texture2DArray tints, vec2 map_size, ShadowLookup at) {
    if ((SHADOW_FLAGS & SHADOWS_TINTED) != 0) return textureLod(sampler2DArray(tints, linear_clamp), vec3(at.texel / map_size, at.layer), 0.0).rgb;
    if ((SHADOW_FLAGS & SHADOWS_TINTED_BY_NEAREST) == 0) return vec3(1.0);
    ivec3 size = textureSize(tints, 0);
    vec2 place = at.texel / 2.0 - 0.5;
    float depth = at.depth + dot(abs(at.slope), vec2(2.0)) + 2.0 / 65535.0;
    vec3 sum = vec3(0.0);
    [[dont_unroll]] for (int i = 0; i < 4; i++) {
        ivec2 texel = ivec2(floor(place)) + ivec2(i & 1, i >> 1);
        uint bits = packUnorm4x8(texelFetch(tints, ivec3(clamp(texel, ivec2(0), size.xy - 1), int(at.layer) + size.z / 2), 0));
        vec2 weights = 1.0 - abs(texel - place);
        sum += weights.x * weights.y * ((bits >> 16) / 65535.0 > depth ? (uvec3(bits) >> uvec3(0, 5, 10) & 31) / 31.0 : vec3(1.0));
    }
    return sum;
}

// OpImageSampleDrefExplicitLod. GLSL has only gradients for this sampler, and Intel works a level out of those by hand.
spirv_instruction(id = 90) float compare_at_level(sampler2DArrayShadow maps, vec3 place, float depth, spirv_literal int operands, float level);

float compare_shadow(texture2DArray maps, vec2 uv, float layer, float depth) {
    const int LOD_OPERAND = 2;
    return compare_at_level(sampler2DArrayShadow(maps, shadow_compare), vec3(uv, layer), depth, LOD_OPERAND, 0.0);
}

// 3x3 PCF with tent weights, from four bilinear comparisons. Castaño, "Shadow Mapping Summary", 2013.
float pcf_tent(texture2DArray maps, vec2 to_uv, ShadowLookup at) {
    vec2 corner = floor(at.texel + 0.5), part = at.texel + 0.5 - corner;
    vec2 low_weight = 3.0 - 2.0 * part, high_weight = 1.0 + 2.0 * part;
    vec2 low = (corner - 1.5 + (2.0 - part) / low_weight) * to_uv, high = (corner + 0.5 + part / high_weight) * to_uv;
#define compare(u, v) compare_shadow(maps, vec2(u, v), at.layer, at.depth)
    float above = low_weight.x * compare(low.x, low.y) + high_weight.x * compare(high.x, low.y);
    float below = low_weight.x * compare(low.x, high.y) + high_weight.x * compare(high.x, high.y);
#undef compare
    return (low_weight.y * above + high_weight.y * below) / 16.0;
}

// Receiver-plane depth bias, applied only where the plane slopes toward the light.
float receiver_depth(ShadowLookup at, vec2 offset) { return at.depth + max(dot(at.slope, offset), 0.0); }

// PCSS blocker search: the fraction of taps that find a blocker, and the blockers' mean height over the receiver.
vec2 pcss_blocker_search(texture2DArray maps, vec2 to_uv, ShadowLookup at, vec2 arm) {
    vec4 gaps = max(textureGather(sampler2DArray(maps, nearest_clamp), vec3(at.texel * to_uv, at.layer)) - at.depth, 0.0);
    vec2 sums = vec2(dot(sign(gaps), vec4(1.0)), dot(gaps, vec4(1.0)));
    [[dont_unroll]] for (int i = 0; i < SEARCH_TAPS; i++) {
        vec2 offset = arm * max(at.max_radius * sqrt((i + 1.0) / SEARCH_TAPS), PCF_RADIUS);
        float gap = max(texelFetch(maps, ivec3(at.texel + offset, at.layer), 0).x - receiver_depth(at, offset), 0.0);
        sums += vec2(sign(gap), gap);
        arm = GOLDEN_TURN * arm;
    }
    return vec2(sums.x / (SEARCH_TAPS + 4), sums.y / max(sums.x, 1.0));
}

// Fernando, "Percentage-Closer Soft Shadows", 2005. The taps lie on Vogel's spiral.
float filter_shadow(texture2DArray maps, ShadowLookup at, ShadowFilter filtering) {
    vec2 to_uv = 1.0 / vec2(textureSize(maps, 0).xy);
    if (filtering.is_single_tap) return compare_shadow(maps, at.texel * to_uv, at.layer, at.depth);
    if ((SHADOW_FLAGS & SHADOWS_SOFT) == 0) return pcf_tent(maps, to_uv, at);

    vec2 arm = vec2(cos(2.0 * PI * filtering.noise), sin(2.0 * PI * filtering.noise));
    float radius = 0.0;
    if (at.max_radius * filtering.softness > PCF_RADIUS) {
        vec2 found = pcss_blocker_search(maps, to_uv, at, arm);
        if (found.x == 0.0 || found.x > 0.99) return 1.0 - round(found.x);
        radius = min(found.y * at.spread, at.max_radius);
    }
    if (radius <= PCF_RADIUS) return pcf_tent(maps, to_uv, at);

    float taps = min(ceil(4.0 + 2.0 * radius), MAX_DISC_TAPS), sum = 0.0;
    for (float i = 0.5; i < taps; i++) {
        vec2 offset = arm * radius * sqrt(i / taps);
        sum += compare_shadow(maps, (at.texel + offset) * to_uv, at.layer, receiver_depth(at, offset));
        arm = GOLDEN_TURN * arm;
    }
    return sum / taps;
}
