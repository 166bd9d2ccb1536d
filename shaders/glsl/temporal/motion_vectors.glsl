// Motion vectors, in uv. The camera's part is reprojected from depth, so only objects' own motion is stored.
#include "lib/samplers.glsl"
#pragma lavis_input(velocity: Velocity = reprojection, object_velocity, has_object_velocity)

layout(constant_id = 9) const bool HAS_OBJECT_VELOCITY = false;
layout(set = 1, binding = 5) uniform Reprojection {
    // From this frame's clip space to the last one's, which has no jitter.
    mat4 previous_from_clip;
    // To the same clip space, from positions relative to this frame's eye.
    mat4 previous_from_world;
    vec2 jitter;
} reprojection;
layout(set = 1, binding = 6) uniform texture2D object_velocity;

// A point that was behind the eye lands far outside the screen.
vec2 uv_of(vec4 clip) { return clip.xy / max(clip.w, 1e-4 * length(clip.xy) + 1e-30) * 0.5 + 0.5; }

vec2 camera_velocity_at(vec2 uv, float depth) {
    return uv - 0.5 * reprojection.jitter - uv_of(reprojection.previous_from_clip * vec4(uv * 2.0 - 1.0, depth, 1.0));
}

vec2 object_velocity_at(ivec2 pixel) { return HAS_OBJECT_VELOCITY ? texelFetch(object_velocity, pixel, 0).xy : vec2(0.0); }
