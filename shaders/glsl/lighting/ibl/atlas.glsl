// IBL storage: the environment's panorama, and its prefiltered atlas.
//
// A panorama is equirectangular. The atlas holds it blurred, in octahedral tiles: tile 0 is sharp and fills the
// left; down the right run the tiles for rising roughness, and last the diffuse one. A tile's outer texels lie on
// the octahedron's seams, so plain bilinear filtering is seamless, and cheaper than a cube map's.
#include "lib/math.glsl"
#include "lib/detail/octahedral.glsl"
#include "lib/samplers.glsl"

const uint SHARP_TILE_SIZE = 512;
const uint GLOSSY_TILE_SIZE = 128;
const uint ROUGHEST_TILE = 8;
const uint DIFFUSE_TILE = 9;

// Its corner and its side, in texels. Sides halve twice, and then stay.
vec3 atlas_tile(float tile) {
    float halvings = min(tile - 1.0, 2.0), side = float(GLOSSY_TILE_SIZE) * exp2(-halvings);
    float top = 2.0 * (float(GLOSSY_TILE_SIZE) - side) + (tile - 1.0 - halvings) * side;
    return tile == 0.0 ? vec3(0.0, 0.0, SHARP_TILE_SIZE) : vec3(SHARP_TILE_SIZE, top, side);
}

vec3 read_tile(texture2D atlas, float tile, vec3 direction) {
    vec3 place = atlas_tile(tile);
    vec2 texel = place.xy + 0.5 + (to_octahedral(direction.xzy) * 0.5 + 0.5) * (place.z - 1.0);
    return textureLod(sampler2D(atlas, linear_clamp), texel / vec2(SHARP_TILE_SIZE + GLOSSY_TILE_SIZE, SHARP_TILE_SIZE), 0.0).rgb;
}

// `texel` counts from the tile's corner.
vec3 tile_direction(vec2 texel, float side) { return from_octahedral(texel / (side - 1.0) * 2.0 - 1.0).xzy; }

vec2 panorama_uv(vec3 direction) {
    return vec2(atan(direction.z, direction.x == 0.0 ? 1e-20 : direction.x) / (2.0 * PI) + 0.5, atan(length(direction.xz), direction.y) / PI);
}

vec3 panorama_direction(vec2 uv) {
    vec2 angles = (uv - vec2(0.5, 0.0)) * vec2(2.0 * PI, PI);
    return vec3(cos(angles.x) * sin(angles.y), cos(angles.y), sin(angles.x) * sin(angles.y));
}

vec3 read_panorama(texture2D panorama, vec3 direction, float level) {
    // The sampler repeats, which is right across the texture and wrong over the poles.
    float margin = min(0.5 / floor(float(textureSize(panorama, 0).y) * exp2(-ceil(level))), 0.5);
    vec2 uv = panorama_uv(direction);
    return textureLod(sampler2D(panorama, linear_repeat), vec2(uv.x, clamp(uv.y, margin, 1.0 - margin)), level).rgb;
}
