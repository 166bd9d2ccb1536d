#version 460
// Temporal anti-aliasing and upsampling. Each output pixel keeps a weighted mean of the jittered samples that have
// fallen near it. In motion that history is reprojected, dropped where depth shows another surface, and clamped to
// this frame's 3x3 neighborhood. Karis, "High Quality Temporal Supersampling", 2014; the box is Salvi's, 2016.
#extension GL_EXT_control_flow_attributes : require
#include "half_rounding.glsl"
#include "lib/math.glsl"
#include "motion_vectors.glsl"
#include "taa_modes.glsl"

layout(constant_id = 0) const uint MODE = TAA_MOVING;
layout(constant_id = 1) const bool HAS_REACTIVE_MASK = false;
layout(constant_id = 2) const bool IS_UPSAMPLING = false;
layout(push_constant) uniform Push {
    vec2 output_size;
    // How many frames the history may stand for.
    float max_frames;
    // This frame's exposure over the last one's.
    float exposure_change;
    // How many frames were averaged into the history at rest, which its metadata does not count.
    float rested_frames;
};
layout(set = 2, binding = 0) uniform texture2D current;
layout(set = 2, binding = 1) uniform texture2D history;
layout(set = 2, binding = 2) uniform texture2D depth;
// The reactive mask: how much history to reject, where there are particles.
layout(set = 2, binding = 3) uniform texture2D reactive;
layout(set = 2, binding = 4) uniform texture2D old_metadata;
layout(location = 0) out vec4 blended;
// The history's weight in frames; log2 of the nearest and of the farthest depth round the pixel; its speed in pixels.
layout(location = 1) out vec4 metadata;

// A sample's weight halves at one over the root of this many output pixels.
#define FALLOFF (IS_UPSAMPLING ? 6.0 : 5.0)
const float BOX_DEVIATIONS = 1.5;
// History blurs a little each time that it is resampled, so less of it is kept in motion.
const float MOVING_FRAMES = 5.0;
// In log2 of depth.
const float DEPTH_TOLERANCE = 0.06;

// Tone mapped, so that one bright sample cannot flicker, and in YCoCg, so that the box is tight.
// At rest nothing is clamped, and the mean is of radiance itself.
vec4 compress(vec4 radiance) {
    vec3 c = storable(radiance.rgb);
    if (MODE != TAA_MOVING) return vec4(c, radiance.a);
    c /= 1.0 + largest(c);
    return vec4(dot(c, vec3(0.25, 0.5, 0.25)), 0.5 * (c.r - c.b), dot(c, vec3(-0.25, 0.5, -0.25)), radiance.a);
}

vec4 expand(vec4 v) {
    vec3 c = clamp(vec3(v.x + v.y - v.z, v.x + v.z, v.x - v.y - v.z), 0.0, BRIGHTEST / (1.0 + BRIGHTEST));
    return vec4(c / (1.0 - largest(c)), saturate(v.w));
}

// A cubic Hermite spline whose slopes come from four texels, so six texels wide. Catmull-Rom's slopes are too low for
// fine detail, which then falls behind its surface a little more in each frame. The corners weigh almost nothing.
vec4 history_at(vec2 pixel) {
    const float FAR_SLOPE = 0.15, NEAR_SLOPE = 0.5 + 2.0 * FAR_SLOPE;
    vec2 corner = floor(pixel - 0.5) + 0.5, t = pixel - corner, leaving = t * (1.0 - t) * (1.0 - t), arriving = t * t * (1.0 - t);
    vec2 weights[] = {FAR_SLOPE * leaving, -NEAR_SLOPE * leaving - FAR_SLOPE * arriving, -NEAR_SLOPE * arriving - FAR_SLOPE * leaving, FAR_SLOPE * arriving};
    const float OFFSETS[] = {-2.0, -1.0, 2.0, 3.0};
    // The two inner texels are one bilinear read.
    vec2 inner = 1.0 + NEAR_SLOPE * (leaving + arriving), middle = corner + (t * t * (3.0 - 2.0 * t) + NEAR_SLOPE * leaving) / inner;
#define read(x, y) textureLod(sampler2D(history, linear_clamp), vec2(x, y) / output_size, 0.0)
    vec4 sum = read(middle.x, middle.y);
    float total = 1.0;
    [[unroll]] for (int i = 0; i < 4; i++) {
        vec2 weight = weights[i] / inner, outer = corner + OFFSETS[i];
        sum += weight.x * read(outer.x, middle.y) + weight.y * read(middle.x, outer.y);
        total += weight.x + weight.y;
    }
    return sum / total;
}

float log_depth(float depth) { return log2(max(depth, 1e-12)); }

// Whether all that was round the pixel lay before, or behind, all that is round it now. An edge or a thin line
// spans both depths, so jitter alone never passes this test.
bool is_disoccluded(vec2 uv, float nearest, float farthest, vec4 before) {
    vec4 base = reprojection.previous_from_clip * vec4(uv * 2.0 - 1.0, 0.0, 1.0), step = reprojection.previous_from_clip[2];
    vec2 then = (base.z + step.z * vec2(nearest, farthest)) / (base.w + step.w * vec2(nearest, farthest));
    return before.z > log_depth(then.x) + DEPTH_TOLERANCE || before.y < log_depth(then.y) - DEPTH_TOLERANCE;
}

void main() {
    ivec2 size = textureSize(current, 0);
    vec2 scale = IS_UPSAMPLING ? size / output_size : vec2(1.0), place = gl_FragCoord.xy * scale + 0.5 * reprojection.jitter * size;
    ivec2 pixel = IS_UPSAMPLING ? ivec2(floor(place)) : ivec2(gl_FragCoord), front = pixel;
    vec4 sum = vec4(0.0), squares = vec4(0.0), low = vec4(2.0), high = vec4(-2.0), filtered = vec4(0.0);
    float total = 0.0, nearest = -1.0, farthest = 2.0, depths[5];
    [[unroll]] for (int i = 0; i < 9; i++) {
        ivec2 offset = ivec2(i % 3, i / 3) - 1, other = clamp(pixel + offset, ivec2(0), size - 1);
        vec4 color = compress(texelFetch(current, other, 0));
        sum += color;
        squares += color * color;
        low = min(low, color);
        high = max(high, color);
        vec2 from_center = pixel + offset + 0.5 - place, in_output = from_center / scale;
        float weight = exp2(-FALLOFF * dot(in_output, in_output));
        // A faint wide kernel fills the pixels that no sample has come near yet.
        if (IS_UPSAMPLING) weight += 0.002 * exp2(-4.0 * dot(from_center, from_center));
        filtered += weight * color;
        total += weight;
        if (i % 2 != 0) continue;
        // Velocity dilation: an edge moves with the nearest surface.
        float other_depth = depths[i / 2] = texelFetch(depth, other, 0).x;
        front = other_depth > nearest ? other : front;
        nearest = max(nearest, other_depth);
        farthest = min(farthest, other_depth);
    }
    filtered /= total;
    // An upsampled pixel counts a frame by how near its samples fell, and an average frame as 1.
    float weight = IS_UPSAMPLING ? total * FALLOFF * log(2.0) / (PI * scale.x * scale.y) : 1.0;
    metadata = vec4(weight, log_depth(nearest), log_depth(farthest), 0.0);
    if (MODE == TAA_START) {
        blended = IS_UPSAMPLING ? textureLod(sampler2D(current, linear_clamp), place / size, 0.0) : texelFetch(current, pixel, 0);
        metadata.x = IS_UPSAMPLING ? 0.3 : 1.0;
        return;
    }
    if (MODE == TAA_AT_REST) {
        metadata.x += min(texelFetch(old_metadata, ivec2(gl_FragCoord), 0).x, max_frames);
        blended = rounded_to_half(mix(texelFetch(history, ivec2(gl_FragCoord), 0), filtered, weight / metadata.x));
        return;
    }

    // On a plane the nearest neighbor moves a little too fast, and that error would add up over the frames.
    float bend = abs(depths[0] + depths[4] - 2.0 * depths[2]) + abs(depths[1] + depths[3] - 2.0 * depths[2]);
    bool is_flat = bend <= 0.5 * (nearest - farthest);
    vec2 slope = 0.25 * (depths[4] - depths[0] + vec2(1.0, -1.0) * (depths[1] - depths[3]));
    float own_depth = is_flat ? max(depths[2] + dot(slope, place - pixel - 0.5), farthest) : nearest;
    vec2 uv = place / size, own_motion = object_velocity_at(is_flat ? clamp(pixel, ivec2(0), size - 1) : front);
    vec2 moved = (camera_velocity_at(uv, own_depth) + own_motion) * output_size;
    vec2 before = gl_FragCoord.xy - moved;
    vec4 old = texelFetch(old_metadata, clamp(ivec2(before), ivec2(0), ivec2(output_size) - 1), 0);
    metadata.w = min(length(moved), BRIGHTEST);
    // How an object has moved in depth is not known.
    bool is_lost = before != clamp(before, vec2(0.0), output_size) || (own_motion == vec2(0.0) && is_disoccluded(uv, nearest, farthest, old));

    // Static pixels keep the min-max box, because variance clipping would fade thin lines. Where the speed has changed,
    // something else may have been there, and the box is tighter.
    float unlikeness = saturate(abs(old.w - metadata.w) / (1.0 + 0.25 * metadata.w)), tightness = saturate(4.0 * max(metadata.w, old.w));
    vec4 mean = sum / 9.0, spread = mix(BOX_DEVIATIONS, 1.0, unlikeness) * sqrt(max(squares / 9.0 - mean * mean, 0.0));
    low = mix(low, max(low, mean - spread), tightness);
    high = mix(high, min(high, mean + spread), tightness);
    vec4 clamped = clamp(compress(history_at(before) * vec4(vec3(exposure_change), 1.0)), low, high);

    float frames = is_lost ? 0.0 : min(old.x + rested_frames, mix(mix(max_frames, MOVING_FRAMES, saturate(metadata.w)), 2.0, unlikeness));
    if (HAS_REACTIVE_MASK) {
        float reactivity = texelFetch(reactive, clamp(pixel, ivec2(0), size - 1), 0).x;
        frames = min(frames, weight * (1.0 - reactivity) / max(reactivity, 1e-3));
    }
    metadata.x += frames;
    blended = expand(mix(clamped, filtered, weight / metadata.x));
}
