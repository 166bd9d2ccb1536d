// The light volume: indirect light at points in the air, on a coarse grid that fills the view's frustum.
// Its image holds three parts side by side:
//   0  exposed radiance, and the fraction of the environment that is added to it
//   1  how that radiance's luminance changes with a surface's normal, and how many frames the cell stands for
//   2  how that fraction does
#include "lib/samplers.glsl"

const uint LIGHT_VOLUME_COLUMNS = 12;
const uint LIGHT_VOLUME_ROWS = 8;
const uint LIGHT_VOLUME_SLICES = 12;
const uint LIGHT_VOLUME_PARTS = 3;
// From each cell in each frame.
const uint LIGHT_VOLUME_PATHS = 4;
const float LIGHT_VOLUME_OCTAVES = 5.5;
const vec3 LIGHT_VOLUME_SIZE = vec3(LIGHT_VOLUME_COLUMNS, LIGHT_VOLUME_ROWS, LIGHT_VOLUME_SLICES);

// `range` is the depth at which the volume starts, and that over which its slices first double in thickness.
float light_volume_depth(vec2 range, float fraction) { return range.x + range.y * (exp2(fraction * LIGHT_VOLUME_OCTAVES) - 1.0); }

// From 0 to 1 within the volume, for a point with that position in clip space and that depth.
vec3 light_volume_place(vec2 range, vec4 clip, float depth) {
    return vec3(clip.xy / max(clip.w, 1e-20) * 0.5 + 0.5, log2(1.0 + max(depth - range.x, 0.0) / range.y) / LIGHT_VOLUME_OCTAVES);
}

vec4 read_light_volume(texture3D volume, vec3 place, int part) {
    float column = clamp(place.x, 0.5 / LIGHT_VOLUME_COLUMNS, 1.0 - 0.5 / LIGHT_VOLUME_COLUMNS);
    return textureLod(sampler3D(volume, linear_clamp), vec3((column + part) / LIGHT_VOLUME_PARTS, clamp(place.yz, 0.0, 1.0)), 0.0);
}
