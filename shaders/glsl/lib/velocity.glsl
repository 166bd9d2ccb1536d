// Velocity (motion vectors), and the last frame's camera.
#include "gbuffer.glsl"
#include "temporal/motion_vectors.glsl"

// How far the surface under a pixel has moved since the view's last frame, in uv and without jitter.
vec2 velocity_at(ivec2 pixel) {
    return camera_velocity_at((vec2(pixel) + 0.5) / vec2(textureSize(gbuffer_depth, 0)), depth_at(pixel)) + object_velocity_at(pixel);
}

// From positions relative to this frame's eye to the last frame's clip space, without its jitter.
mat4 previous_clip_from_world() { return reprojection.previous_from_world; }
