// How far each point has moved across the picture since the last frame, in uv.
// Bindings 22 and 23 of the pass's set are its, and constant 7.
#include "lib/samplers.glsl"

layout(constant_id = 7) const bool HAS_OBJECT_MOTION = false;
layout(set = 2, binding = 22) uniform Motion {
    // From this frame's clip space to the last one's, which has no shift.
    mat4 previous_from_clip;
    // The same clip space, from positions relative to this frame's eye.
    mat4 previous_from_world;
    vec2 shift;
} motion;
layout(set = 2, binding = 23) uniform texture2D object_motion;

// What was behind the eye comes from far outside the picture.
vec2 uv_of(vec4 clip) { return clip.xy / max(clip.w, 1e-4 * length(clip.xy) + 1e-30) * 0.5 + 0.5; }

// The part that the camera's own movement causes.
vec2 camera_motion_at(vec2 uv, float depth) {
    return uv - 0.5 * motion.shift - uv_of(motion.previous_from_clip * vec4(uv * 2.0 - 1.0, depth, 1.0));
}

// The rest.
vec2 object_motion_at(ivec2 pixel) { return HAS_OBJECT_MOTION ? texelFetch(object_motion, pixel, 0).xy : vec2(0.0); }
