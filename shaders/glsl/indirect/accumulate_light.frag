#version 460
// The denoiser's temporal half: a running mean of each surface's samples, and that mean's standard error.
// Schied et al., "Spatiotemporal Variance-Guided Filtering", 2017.
#include "gathered.glsl"
#include "lib/math.glsl"
#include "temporal/motion_vectors.glsl"

layout(constant_id = 0) const bool IS_SPECULAR = false;
layout(push_constant) uniform Push {
    // To the last frame's clip space, with its jitter.
    mat4 previous_from_world;
    // This frame's eye less the last one's.
    vec3 eye_step;
    // 0 if there is no history.
    float max_frames;
    ivec2 phase, previous_phase;
    // The render size may change in any frame.
    vec2 previous_size;
    float exposure_change;
    float stride, previous_stride;
};
layout(set = 2, binding = 0) uniform texture2D new_light;
layout(set = 2, binding = 1) uniform texture2D new_open;
layout(set = 2, binding = 2) uniform texture2D new_shape;
layout(set = 2, binding = 3) uniform utexture2D guides;
layout(set = 2, binding = 4) uniform texture2D old_light;
layout(set = 2, binding = 5) uniform texture2D old_open;
layout(set = 2, binding = 6) uniform texture2D old_shape;
layout(set = 2, binding = 7) uniform utexture2D old_guides;
layout(location = 0) out vec4 light;
layout(location = 1) out vec4 open;
layout(location = 2) out vec4 shape;

// A reflection slides over its surface as the eye moves, so history may last only until it has slid by its own blur.
float reflection_frames(Guide here, float blur, float own_motion) {
    vec3 to_eye = toward_eye(here.position);
    float sliding = length(eye_step - to_eye * dot(eye_step, to_eye)) * float(view.is_orthographic == 0) + own_motion;
    float lobe = square(here.roughness) * length(here.position);
    // Even a still mirror shows things that move, and there is no vector for them.
    return min(2.0 + 2.0 * lobe / max(sliding, 1e-20), 4.0 + 16.0 * blur);
}

void main() {
    ivec2 texel = ivec2(gl_FragCoord), size = textureSize(old_guides, 0);
    Guide here = read_guide(guides, texel);
    light = open = shape = vec4(0.0);
    if (!here.is_present) return;

    vec2 own_motion = object_velocity_at(pixel_of_texel(texel, stride, phase)) * view.size;
    vec2 place = texel_of_pixel((uv_of(previous_from_world * vec4(here.position, 1.0)) - own_motion / view.size) * previous_size, previous_stride, previous_phase);
    float width = texel_width(here.position, stride), moved = length(own_motion) / stride * width, total = 0.0;
    Gathered old = Gathered(vec4(0.0), vec4(0.0), vec4(0.0));
    for (int i = 0; i < 4; i++) {
        ivec2 other = ivec2(floor(clamp(place, vec2(-2.0), vec2(size + 1)))) + ivec2(i & 1, i >> 1), within = clamp(other, ivec2(0), size - 1);
        Guide before = read_guide(old_guides, within);
        vec2 bilinear = max(1.0 - abs(vec2(other) - place), 0.0) + 0.001;
        float weight = bilinear.x * bilinear.y * plane_weight(before.position - eye_step - here.position, here.normal, 0.5 * width + 2.0 * moved);
        bool is_same = max_frames > 0.0 && other == within && before.is_present && dot(before.normal, here.normal) > (IS_SPECULAR ? 0.9 : 0.7);
        if (!is_same || !(weight > 0.0)) continue;
        Gathered tap = READ_GATHERED(old_light, old_open, old_shape, within);
        old = Gathered(old.light + tap.light * weight, old.open + tap.open * weight, old.shape + tap.shape * weight);
        total += weight;
    }
    float scale = total > 1e-4 ? 1.0 / total : 0.0;
    old = Gathered(old.light * scale * exposure_change, old.open * scale * exposure_change, old.shape * scale);
    if (!IS_SPECULAR) old.shape.xyz *= exposure_change;

    Gathered new = READ_GATHERED(new_light, new_open, new_shape, texel);
    float frames = min(old.shape.w + 1.0, max(max_frames, 1.0));
    if (IS_SPECULAR) frames = min(frames, reflection_frames(here, old.shape.x, moved));
    // The noise that the control variate will cancel does not count.
    float fraction = control_weight(old.light.w / max(luminance(old.open.rgb), 1e-10));
    float deviation = luminance(new.light.rgb - old.light.rgb - fraction * (new.open.rgb - old.open.rgb));
    float weight = 1.0 / frames, error = length(vec2(old.open.w * (1.0 - weight), deviation * weight));
    light = min(mix(old.light, new.light, weight), BRIGHTEST);
    open = min(vec4(mix(old.open.rgb, new.open.rgb, weight), error), BRIGHTEST);
    shape = vec4(clamp(mix(old.shape.xyz, new.shape.xyz, weight), -BRIGHTEST, BRIGHTEST), frames);
}
