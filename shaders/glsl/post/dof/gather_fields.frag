#version 460
// DoF blur, by scatter-as-gather. A tap counts if its circle of confusion (CoC) covers this texel, and is weighted by
// the inverse of that circle's area.
#include "fields.glsl"
#include "post/taps.glsl"

layout(constant_id = 0) const uint RINGS = 2;
layout(constant_id = 1) const bool IS_TRANSPARENT = false;
layout(push_constant) uniform Push { float last_level; };
layout(set = 2, binding = 0) uniform texture2D far;
layout(set = 2, binding = 1) uniform texture2D near;
layout(set = 2, binding = 2) uniform texture2D extra;
layout(set = 2, binding = 3) uniform texture2D near_tiles;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 far_blur;
layout(location = 1) out vec4 near_blur;
layout(location = 2) out vec2 coverage;

// Each tap stands for an equal area of the unit disc. Whole rings give bokeh a round rim.
const uint TAPS = 4 * RINGS * RINGS;

#define read(field, disc, point) textureLod(sampler2D(field, linear_clamp), uv + disc.scale * point, disc.level)

float taps_in(float ring) { return 8.0 * ring + 4.0; }

// From one of a ring's taps to the next.
mat2 turn_in(float ring) {
    float angle = 2.0 * PI / taps_in(ring);
    return mat2(cos(angle), sin(angle), -sin(angle), cos(angle));
}

vec2 first_in(float ring) { return sqrt(0.5 * (ring * ring + ring + 0.5)) / float(RINGS) * vec2(1.0); }

struct Disc {
    vec2 scale;
    float level;
};

// Reads the level whose texels are as far apart as the taps, less what that and half size already blur.
Disc disc_of(float radius) {
    float texels = 0.5 * radius;
    float level = clamp(floor(log2(texels * sqrt(PI / float(TAPS))) + 0.55), 0.0, last_level);
    return Disc(sqrt(max(square(texels) - 0.8 * exp2(2.0 * level) - 0.3, 0.0)) / vec2(textureSize(far, 0)), level);
}

// The weight of each of a ring's taps in a circle that is `ratio` times as wide as the disc. The weights add up to 1,
// unless the circle holds fewer than `min_taps` taps.
float tap_weight(float ring, float ratio, float min_taps) {
    float covered_taps = float(TAPS) * square(min(ratio, 1.0));
    return saturate((covered_taps - 4.0 * ring * ring) / taps_in(ring)) / max(covered_taps, min_taps);
}

void gather_near(float radius) {
    Disc disc = disc_of(radius);
    for (float ring = 0.0; ring < RINGS; ring++) {
        mat2 turn = turn_in(ring);
        vec2 point = first_in(ring);
        for (float i = 0.0; i < taps_in(ring); i++, point = turn * point) {
            vec4 color = read(near, disc, point), more = read(extra, disc, point);
            float weight = tap_weight(ring, more.x / max(color.a * radius, 1e-6) + 1e-3, 0.0);
            near_blur += weight * color;
            coverage.y += weight * more.z;
        }
    }
    // Circles of several sizes can cover a texel more than once.
    coverage.y /= max(near_blur.a, 1.0);
    near_blur /= max(near_blur.a, 1.0);
}

// The far field that the near field occludes is filled in from its visible surroundings.
void gather_far(float radius, bool is_occluded) {
    Disc disc = disc_of(radius);
    for (float ring = 0.0; ring < RINGS; ring++) {
        mat2 turn = turn_in(ring);
        vec2 point = first_in(ring);
        for (float i = 0.0; i < taps_in(ring); i++, point = turn * point) {
            vec4 color = read(far, disc, point);
            // Dividing by the circle undoes the field's weighting, for all but what is nearly sharp.
            float circle = color.a * focused.max_radius;
            float weight = is_occluded ? tap_weight(ring, 1.0, 1.0) : tap_weight(ring, circle / radius, 1.0) * radius / max(circle, 2.0);
            far_blur += weight * color;
            if (IS_TRANSPARENT) coverage.x += weight * read(extra, disc, point).y;
        }
    }
}

void main() {
    ivec2 texel = ivec2(gl_FragCoord);
    far_blur = near_blur = vec4(0.0);
    coverage = vec2(0.0);
    float near_radius = textureLod(sampler2D(near_tiles, linear_clamp), uv, 0.0).x;
    if (near_radius > 0.5) gather_near(near_radius);

    float radius = texelFetch(extra, texel, 0).w;
    if (radius < 0.25) return;
    if (near_blur.a < 0.99) gather_far(radius, texelFetch(near, texel, 0).a > 0.5);
    // Where nothing else shows, the near field stands in for what is behind it.
    const float LAST_RESORT = FAINT / 64.0;
    far_blur += LAST_RESORT * near_blur;
    coverage.x += LAST_RESORT * coverage.y;
    // Weighted by its circle, so that enlarging it does not mix in a sharper neighbor.
    float scale = radius / focused.max_radius / max(far_blur.a, 1e-9);
    far_blur *= scale;
    coverage.x *= scale;
}
