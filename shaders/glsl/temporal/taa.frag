#version 460
// TAA: blends this frame with the reprojected history, clamped to this frame's 3x3 neighborhood.
// Karis, "High Quality Temporal Supersampling", 2014; the box is Salvi's, from mean and variance, 2016.
#extension GL_EXT_control_flow_attributes : require
#include "lib/math.glsl"
#include "motion_vectors.glsl"

layout(constant_id = 1) const bool HAS_REACTIVE_MASK = false;
layout(push_constant) uniform Push {
    // The current frame's minimum weight.
    float min_weight;
    // This frame's exposure over the last one's.
    float exposure_change;
};
layout(set = 2, binding = 0) uniform texture2D current;
layout(set = 2, binding = 1) uniform texture2D history;
layout(set = 2, binding = 2) uniform texture2D depth;
// The reactive mask: how much history to reject, where there are particles.
layout(set = 2, binding = 3) uniform texture2D reactive;
layout(location = 0) out vec4 blended;

const float BOX_DEVIATIONS = 1.5;
// History blurs as it is resampled, so fast motion takes more of the new frame.
const float WEIGHT_PER_PIXEL_MOVED = 0.02, MAX_WEIGHT_FROM_MOTION = 0.25;

// Tone mapped, so that one bright sample cannot flicker, and in YCoCg, so that the box is tight.
vec4 compress(vec4 radiance) {
    vec3 c = storable(radiance.rgb);
    c /= 1.0 + largest(c);
    return vec4(dot(c, vec3(0.25, 0.5, 0.25)), 0.5 * (c.r - c.b), dot(c, vec3(-0.25, 0.5, -0.25)), radiance.a);
}

vec4 expand(vec4 v) {
    vec3 c = clamp(vec3(v.x + v.y - v.z, v.x + v.z, v.x - v.y - v.z), 0.0, BRIGHTEST / (1.0 + BRIGHTEST));
    return vec4(c / (1.0 - largest(c)), saturate(v.w));
}

// Catmull-Rom, from five bilinear reads: the corners weigh almost nothing.
vec4 history_at(vec2 pixel, vec2 size) {
    vec2 corner = floor(pixel - 0.5) + 0.5, t = pixel - corner;
    vec2 w0 = -0.5 * t * (1.0 - t) * (1.0 - t), w3 = -0.5 * t * t * (1.0 - t), inner = 1.0 - w0 - w3;
    vec2 w2 = t * (0.5 + t * (2.0 - 1.5 * t));
    vec2 low = (corner - 1.0) / size, middle = (corner + w2 / inner) / size, high = (corner + 2.0) / size;
#define read(x, y) textureLod(sampler2D(history, linear_clamp), vec2(x, y), 0.0)
    vec4 sum = inner.y * (w0.x * read(low.x, middle.y) + inner.x * read(middle.x, middle.y) + w3.x * read(high.x, middle.y))
        + inner.x * (w0.y * read(middle.x, low.y) + w3.y * read(middle.x, high.y));
    return sum / (inner.y + inner.x * (w0.y + w3.y));
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord), size = textureSize(current, 0);
    vec4 sum = vec4(0.0), squares = vec4(0.0), low = vec4(2.0), high = vec4(-2.0), filtered = vec4(0.0);
    float total = 0.0, nearest = -1.0;
    ivec2 front = pixel;
    [[unroll]] for (int i = 0; i < 9; i++) {
        ivec2 offset = ivec2(i % 3, i / 3) - 1, other = clamp(pixel + offset, ivec2(0), size - 1);
        vec4 color = compress(texelFetch(current, other, 0));
        sum += color;
        squares += color * color;
        low = min(low, color);
        high = max(high, color);
        // A narrow Gaussian around the unjittered center cancels the jitter, which keeps lines steady.
        vec2 from_center = vec2(offset) - 0.5 * reprojection.jitter * vec2(size);
        float weight = exp2(-5.0 * dot(from_center, from_center));
        filtered += weight * color;
        total += weight;
        // Velocity dilation: an edge moves with the nearest surface.
        float other_depth = i % 2 == 0 ? texelFetch(depth, other, 0).x : -1.0;
        if (other_depth > nearest) {
            nearest = other_depth;
            front = other;
        }
    }
    vec4 mean = sum / 9.0, spread = BOX_DEVIATIONS * sqrt(max(squares / 9.0 - mean * mean, 0.0));
    vec2 moved = (camera_velocity_at((vec2(front) + 0.5) / vec2(size), nearest) + object_velocity_at(front)) * vec2(size);
    // Static pixels keep the min-max box, because variance clipping would fade thin lines.
    float tightness = saturate(4.0 * length(moved));
    low = mix(low, max(low, mean - spread), tightness);
    high = mix(high, min(high, mean + spread), tightness);

    vec2 before = gl_FragCoord.xy - moved;
    bool was_on_screen = all(greaterThanEqual(before, vec2(0.0))) && all(lessThanEqual(before, vec2(size)));
    vec4 clamped_history = clamp(compress(history_at(before, vec2(size)) * vec4(vec3(exposure_change), 1.0)), low, high);
    float weight_now = was_on_screen ? max(min_weight, min(WEIGHT_PER_PIXEL_MOVED * length(moved), MAX_WEIGHT_FROM_MOTION)) : 1.0;
    if (HAS_REACTIVE_MASK) weight_now = max(weight_now, texelFetch(reactive, pixel, 0).x);
    blended = expand(mix(clamped_history, filtered / total, weight_now));
}
