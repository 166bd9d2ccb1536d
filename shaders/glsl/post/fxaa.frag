#version 460
// FXAA: finds an edge, searches along it both ways, and blends across it by this pixel's place on the step.
// After Lottes, "FXAA", 2009.
#include "lib/samplers.glsl"
#include "lib/math.glsl"
#include "output.glsl"

layout(set = 2, binding = 0) uniform texture2D source;
layout(location = 0) out vec4 shown;

const float MIN_CONTRAST = 0.04, RELATIVE_CONTRAST = 0.125, SUBPIXEL_BLEND = 0.5;
const int STRIDES = 6;

vec4 read(vec2 pixel) { return textureLod(sampler2D(source, linear_clamp), pixel / vec2(textureSize(source, 0)), 0.0); }

// Coverage counts too, or black on a transparent background would have no edge.
float brightness(vec4 color) { return luminance(color.rgb) + 0.5 * (color.a - 1.0); }

float neighbor(int x, int y) {
    return brightness(texelFetch(source, clamp(ivec2(gl_FragCoord) + ivec2(x, y), ivec2(0), textureSize(source, 0) - 1), 0));
}

// Where to read instead, in pixels from here. `sides` holds left, right, up and down.
vec2 shift(float center, vec4 sides, float contrast) {
    vec4 corners = vec4(neighbor(-1, -1), neighbor(1, -1), neighbor(-1, 1), neighbor(1, 1));
    vec3 top = vec3(corners.x, sides.z, corners.y), middle = vec3(sides.x, center, sides.y), bottom = vec3(corners.z, sides.w, corners.w);
    const vec3 WEIGHTS = vec3(1.0, 2.0, 1.0), CURVATURE = vec3(1.0, -2.0, 1.0);
    bool is_level = dot(abs(top - 2.0 * middle + bottom), WEIGHTS) >= dot(abs(CURVATURE * mat3(top, middle, bottom)), WEIGHTS);

    vec2 along = is_level ? vec2(1.0, 0.0) : vec2(0.0, 1.0), pair = is_level ? sides.zw : sides.xy;
    bool is_before = abs(pair.x - center) >= abs(pair.y - center);
    vec2 across = is_before ? -along.yx : along.yx;
    float other = is_before ? pair.x : pair.y, on_edge = 0.5 * (center + other);

    vec2 start = gl_FragCoord.xy + 0.5 * across, distances = vec2(0.0), change = vec2(0.0);
    bvec2 is_open = bvec2(true);
    for (int i = 0; i < STRIDES && any(is_open); i++) {
        distances += vec2(is_open) * max(1.0, 1.5 * (i - 0.5));
        change = vec2(brightness(read(start - along * distances.x)), brightness(read(start + along * distances.y))) - on_edge;
        is_open = lessThan(abs(change), vec2(0.25 * abs(other - center)));
    }
    float at_nearer_end = distances.x < distances.y ? change.x : change.y;
    bool steps_this_way = (at_nearer_end < 0.0) != (center < on_edge);
    float by_edge = steps_this_way ? 0.5 - min(distances.x, distances.y) / (distances.x + distances.y) : 0.0;

    float surroundings = (2.0 * dot(sides, vec4(1.0)) + dot(corners, vec4(1.0))) / 12.0;
    float by_subpixel = SUBPIXEL_BLEND * square(smoothstep(0.0, 1.0, abs(surroundings - center) / contrast));
    return across * max(by_edge, by_subpixel);
}

void main() {
    vec4 color = texelFetch(source, ivec2(gl_FragCoord), 0);
    float center = brightness(color);
    vec4 sides = vec4(neighbor(-1, 0), neighbor(1, 0), neighbor(0, -1), neighbor(0, 1));
    float high = max(center, max(largest(sides.xyz), sides.w)), low = min(center, min(-largest(-sides.xyz), sides.w));
    if (high - low >= max(MIN_CONTRAST, RELATIVE_CONTRAST * high)) color = read(gl_FragCoord.xy + shift(center, sides, high - low));
    vec3 straight = saturate(without_coverage(color));
    shown = vec4(ENCODING == OUTPUT_LINEAR ? from_srgb(straight) : straight, color.a);
}
