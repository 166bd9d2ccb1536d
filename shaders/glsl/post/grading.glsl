// Color grading: of radiance before the tone curve, and of the displayed color after it.
#include "lib/math.glsl"
#include "lib/samplers.glsl"
#include "lib/srgb.glsl"

// White balance, contrast and saturation.
const uint GRADE_RADIANCE = 1u << 0;
// Lift, gamma and gain.
const uint GRADE_WHEELS = 1u << 1;
// A 1D LUT, and a 3D one.
const uint GRADE_CURVES = 1u << 2;
const uint GRADE_CUBE = 1u << 3;

struct LutTable {
    // Its domain.
    vec3 low;
    uint size;
    vec3 span;
    // Entries are counted along the rows of `lut`.
    uint first;
};

layout(constant_id = 4) const uint GRADE_STEPS = 0;
layout(set = 2, binding = 10) uniform Grade {
    mat3x4 white_balance;
    vec3 lift;
    float contrast;
    vec3 exponent;
    float saturation;
    vec3 gain;
    float lut_strength;
    LutTable curves, cube;
} grade;
layout(set = 2, binding = 11) uniform texture2D lut;

vec3 grade_radiance(vec3 color) {
    const float MIDDLE_GREY = 0.18;
    if ((GRADE_STEPS & GRADE_RADIANCE) == 0) return color;
    color = mat3(grade.white_balance) * color;
    color = mix(vec3(luminance(color)), color, grade.saturation);
    return min(MIDDLE_GREY * pow(clamp(color / MIDDLE_GREY, 1e-20, 1e6), vec3(grade.contrast)) * step(1e-20, color), BRIGHTEST);
}

vec3 lut_entry(LutTable table, uint index) {
    uint width = textureSize(lut, 0).x, texel = table.first + index;
    return texelFetch(lut, ivec2(texel % width, texel / width), 0).rgb;
}

// Returns the cell that holds a color, and how far into it that lies.
uvec3 lut_cell(LutTable table, vec3 color, out vec3 within) {
    vec3 place = saturate((color - table.low) / table.span) * (table.size - 1);
    uvec3 cell = min(uvec3(place), table.size - 2);
    within = place - cell;
    return cell;
}

vec3 through_curves(vec3 color) {
    vec3 within;
    uvec3 cell = lut_cell(grade.curves, color, within);
    for (int i = 0; i < 3; i++) color[i] = mix(lut_entry(grade.curves, cell[i])[i], lut_entry(grade.curves, cell[i] + 1)[i], within[i]);
    return color;
}

// Tetrahedral interpolation, which reads only greys for a grey. It walks the cell's edges from the longest step on.
vec3 through_cube(vec3 color) {
    vec3 t;
    uvec3 strides = uvec3(1, grade.cube.size, grade.cube.size * grade.cube.size), cell = lut_cell(grade.cube, color, t) * strides;
    uint first = cell.r + cell.g + cell.b, last = first + strides.r + strides.g + strides.b;
    float longest = largest(t), shortest = -largest(-t), middle = t.r + t.g + t.b - longest - shortest;
    uint second = first + (t.r == longest ? strides.r : t.g == longest ? strides.g : strides.b);
    uint third = last - (t.b == shortest ? strides.b : t.g == shortest ? strides.g : strides.r);
    return (1.0 - longest) * lut_entry(grade.cube, first) + (longest - middle) * lut_entry(grade.cube, second)
        + (middle - shortest) * lut_entry(grade.cube, third) + shortest * lut_entry(grade.cube, last);
}

// From and to linear values between 0 and 1. Color wheels and LUTs are made for encoded ones.
vec3 grade_display(vec3 linear) {
    if ((GRADE_STEPS & ~GRADE_RADIANCE) == 0) return linear;
    vec3 color = to_srgb(linear);
    if ((GRADE_STEPS & GRADE_WHEELS) != 0) {
        color = saturate(grade.gain * color + grade.lift * (1.0 - color));
        color = pow(max(color, 1e-30), grade.exponent) * step(1e-30, color);
    }
    vec3 looked_up = color;
    if ((GRADE_STEPS & GRADE_CURVES) != 0) looked_up = through_curves(looked_up);
    if ((GRADE_STEPS & GRADE_CUBE) != 0) looked_up = through_cube(looked_up);
    return from_srgb(saturate(mix(color, looked_up, grade.lut_strength)));
}
