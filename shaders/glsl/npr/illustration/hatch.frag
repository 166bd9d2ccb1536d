#version 460
// Pen hatching, or halftone dots. As in Praun et al., "Real-Time Hatching", 2001, a stroke that shows at one distance
// or tone also shows at every nearer and darker one. Here the strokes are computed: they lie on a lattice in the
// surface's coordinates, and new ones grow between the old as that lattice spreads on the screen.
#include "canvas.glsl"
#include "lib/detail/hash.glsl"

layout(constant_id = 2) const bool IS_HALFTONE = false;
layout(set = 2, binding = 4) uniform Hatching {
    // Both as `shown` gives them.
    vec3 paper;
    float spacing;
    vec3 ink;
    float width;
    float tint;
    float lightness;
} hatch;

// In spacings.
const float STROKE_LENGTH = 7.0;

vec3 three_randoms(uint seed) {
    uint bits = pcg_hash(seed);
    return vec3(ivec3(uvec3(bits, bits >> 10, bits >> 20) & 1023)) / 1023.0 - 0.5;
}

vec3 line_noise(float place, uint seed) {
    uint cell = seed + uint(int(floor(place)));
    return mix(three_randoms(cell), three_randoms(cell + 1), smoothstep(0.0, 1.0, fract(place)));
}

// The pen's lift, pressure and sway along one stroke, from 0 to 1. `level` is log2 of their wavelength.
vec3 hand(float along, float level, uint stroke) {
    const uint NEXT_OCTAVE = 0x9e3779b1u;
    float octave = floor(level);
    vec2 weights = normalize(vec2(1.0 - fract(level), fract(level)));
    uint seed = stroke + uint(int(octave)) * NEXT_OCTAVE;
    return saturate(0.5 + weights.x * line_noise(along * exp2(-octave), seed) + weights.y * line_noise(along * exp2(-octave - 1.0), seed + NEXT_OCTAVE));
}

// The coverage of one layer of parallel strokes. As `amount` goes from 0 to 1 they start, lengthen and close up.
float strokes(SurfaceCoords coords, vec2 across, float amount, float pen, uint layer) {
    if (amount <= 0.0) return 0.0;
    vec2 along = vec2(-across.y, across.x);
    float slope = coords_slope(coords, across), level = log2(slope * hatch.spacing) + 0.8 * (1.0 - amount);
    float pitch = exp2(floor(level)), place = dot(coords.place, across) / pitch;
    float length_level = log2(coords_slope(coords, along) * hatch.spacing * STROKE_LENGTH), covered = 0.0;
    for (int side = 0; side < 2; side++) {
        float line = floor(place) + side;
        // Its place on the surface names a stroke at every level.
        vec3 noise = hand(dot(coords.place, along), length_level, pcg_hash(floatBitsToUint(line == 0.0 ? 0.0 : line * pitch) + layer));
        float presence = min(3.0 * amount, 1.0) * (fract(line * 0.5) == 0.0 ? 1.0 : 1.0 - fract(level));
        float width = pen * (0.65 + 0.7 * noise.y) * saturate((presence - 0.85 * noise.x) * 3.5);
        float away = abs((place - line) * pitch / slope + (noise.z - 0.5) * 0.3 * hatch.spacing);
        // A box filter, a pixel wide.
        covered += saturate(min(away + 0.5, width / 2.0) - max(away - 0.5, -width / 2.0));
    }
    return saturate(covered);
}

float hatched(SurfaceCoords coords, float darkness) {
    float pen = hatch.width * (1.0 + 2.4 * smoothstep(0.55, 1.0, darkness));
    // Strokes that lead away look like speed lines, so on a steep slant the layer that lies across it comes first.
    vec2 amounts = saturate((darkness - vec2(0.0, 0.3)) / 0.3);
    amounts = mix(amounts, amounts.yx, smoothstep(1.3, 1.7, coords_slope(coords, vec2(1.0, 1.0)) / coords_slope(coords, vec2(1.0, -1.0))));
    float bare = 1.0 - strokes(coords, vec2(1.0, -1.0), amounts.x, pen, 0);
    bare *= 1.0 - strokes(coords, vec2(1.0, 1.0), amounts.y, pen, 1);
    bare *= 1.0 - strokes(coords, vec2(1.0, 0.0), saturate((darkness - 0.6) / 0.3), pen, 2);
    return 1.0 - bare;
}

// Dots that together cover `darkness` of the paper. Each axis has its own level, so a slant skews them but does not flatten them.
float dotted(SurfaceCoords coords, float darkness) {
    vec2 slopes = vec2(coords_slope(coords, vec2(1.0, -1.0)), coords_slope(coords, vec2(1.0, 1.0)));
    vec2 levels = log2(slopes * hatch.spacing * 1.3), pitch = exp2(floor(levels)), presence = 1.0 - fract(levels);
    vec2 place = coords.place * mat2(1.0, -1.0, 1.0, 1.0) / pitch, cell = pitch / slopes;
    // Past a half they overlap, and must be larger.
    float area = (darkness + 1.5 * square(max(darkness - 0.5, 0.0))) * 4.0 * cell.x * cell.y / ((1.0 + presence.x) * (1.0 + presence.y));
    float bare = 1.0;
    for (int i = 0; i < 4; i++) {
        vec2 corner = floor(place) + vec2(i & 1, i >> 1), weights = mix(presence, vec2(1.0), equal(fract(corner * 0.5), vec2(0.0)));
        float radius = sqrt(area * weights.x * weights.y / PI);
        bare *= 1.0 - saturate(radius - length((place - corner) * cell) + 0.5) * saturate(2.0 * radius);
    }
    return 1.0 - bare;
}

// Whether another surface, nearer or farther, lies within half a spacing.
bool is_beside_contour(ivec2 pixel) {
    if (depth_at(pixel) == 0.0) return false;
    vec3 position = position_at(pixel), normal = normal_under(pixel);
    vec2 reach = 0.5 * hatch.spacing * unit;
    float max_step = 3.0 * reach.y * 2.0 * half_height_at(position), step = 0.0;
    for (int i = 0; i < 4; i++) {
        ivec2 other = clamp(pixel + ivec2(round(reach * view.size * (vec2(i & 1, i >> 1) * 1.4 - 0.7))), ivec2(0), ivec2(view.size) - 1);
        step = max(step, depth_at(other) == 0.0 ? 2.0 * max_step : abs(dot(position_at(other) - position, normal)));
    }
    return step > max_step;
}

void main() {
    radiance = texelFetch(picture, ivec2(gl_FragCoord), 0);
    ivec2 pixel = surface_pixel();
    uint id = id_under(pixel);
    if (!is_covered(id)) return;
    vec3 color = shown(radiance);
    // A vivid color looks lighter than its luminance, and an illustrator leaves a daylit sky blank.
    float tone = mix(sqrt(luminance(color * color)), largest(color), 0.4);
    float blank = (1.0 - hatch.lightness) * (depth_at(pixel) == 0.0 ? 0.6 : 1.0), darkness = saturate(1.25 * (1.0 - tone / blank));
    // A pen stops short of a contour, which lifts a shape off its ground and keeps thin things from becoming scribbles.
    if (!IS_HALFTONE && darkness > 0.0 && darkness < 0.7 && is_beside_contour(pixel)) darkness *= smoothstep(0.5, 0.7, darkness);
    SurfaceCoords coords = coords_at(pixel, id);
    // On water, floors and ceilings the strokes run along the axes, and so lie level or lead into the picture.
    const mat2 EIGHTH_TURN = mat2(1.0, 1.0, 1.0, -1.0);
    if (id != 0 && abs(normal_under(pixel).y) > 0.999) coords = SurfaceCoords(EIGHTH_TURN * coords.place, EIGHTH_TURN * coords.gradients);
    float covered = IS_HALFTONE ? dotted(coords, 0.7 * darkness) : hatched(coords, darkness);
    vec3 paper = hatch.paper * mix(vec3(1.0), color / max(largest(color), 0.1), hatch.tint);
    radiance = as_radiance(mix(paper, hatch.ink, covered), radiance.a);
}
