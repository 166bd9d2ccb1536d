// Every material's maps in one buffer, so that a hit can read any of them on a device that cannot index textures.
#include "lib/material/point.glsl"
#include "lib/srgb.glsl"
#pragma lavis_input(rays: RayScene = pooled_textures, pooled_texels)

struct PooledTexture {
    uvec2 size;
    uint first_texel;
    // A texture of floats is stored in sRGB, however it is used.
    uint is_encoded;
};

// By the texture's slot.
layout(set = 1, binding = 16) readonly buffer PooledTextures { PooledTexture pooled_textures[]; };
layout(set = 1, binding = 17) readonly buffer PooledTexels { uint pooled_texels[]; };

// `mode` is 0 to repeat, 1 to mirror and 2 to clamp.
vec2 wrapped_texel(vec2 texel, vec2 size, uvec2 mode) {
    vec2 repeated = mod(texel + 0.5, size) - 0.5, mirrored = size - 0.5 - abs(mod(texel + 0.5, 2.0 * size) - size);
    return clamp(round(mix(mix(repeated, mirrored, equal(mode, uvec2(1))), texel, equal(mode, uvec2(2)))), vec2(0.0), size - 1.0);
}

// Bilinear or nearest, as the map's sampler magnifies. `place` is its index in the bindless set; see `textures.rs`.
vec4 read_pooled(uint place, vec2 uv) {
    PooledTexture pooled = pooled_textures[place >> SAMPLING_BITS + 1];
    uint sampling = place & (1u << SAMPLING_BITS) - 1;
    bool is_color = (place >> SAMPLING_BITS & 1) != 0 || pooled.is_encoded != 0, is_nearest = sampling < SAMPLING_COUNT / 2;
    vec2 size = vec2(pooled.size), at = uv * size - 0.5, corner = floor(at), part = is_nearest ? step(0.5, at - corner) : at - corner;
    vec4 sum = vec4(0.0);
    [[dont_unroll]] for (int i = 0; i < 4; i++) {
        vec2 side = vec2(i & 1, i >> 1), weights = mix(1.0 - part, part, side);
        uvec2 texel = uvec2(wrapped_texel(corner + side, size, uvec2(sampling / 3, sampling) % 3));
        vec4 value = unpackUnorm4x8(pooled_texels[pooled.first_texel + texel.y * pooled.size.x + texel.x]);
        sum += weights.x * weights.y * (is_color ? vec4(from_srgb(value.rgb), value.a) : value);
    }
    return sum;
}

vec4 read_pooled_map(SurfacePoint point, uint map) {
    if (!HAS_MAP(point, map)) return vec4(1.0);
    Mapping mapping = MATERIAL_AT(point).mappings[map];
    return read_pooled(mapping.place, mat2(mapping.linear) * (mapping.second_uv != 0 ? point.uvs.zw : point.uvs.xy) + mapping.offset);
}
