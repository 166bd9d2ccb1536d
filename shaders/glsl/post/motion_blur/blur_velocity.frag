#version 460
// Motion blur: each pixel's blur vector (half its streak, in pixels), its nearness, and that vector's length.
#include "temporal/motion_vectors.glsl"

layout(constant_id = 0) const bool BY_CAMERA = true;
layout(constant_id = 1) const bool IS_ORTHOGRAPHIC = false;
layout(constant_id = 2) const bool HAS_FRINGE = false;
layout(push_constant) uniform Push {
    // From a frame's motion in uv to half a streak.
    vec2 scale;
    float max_radius;
    // How many pixels past its silhouette a thing's ink and smoothed edge lie.
    int fringe;
};
layout(set = 2, binding = 0) uniform texture2D depth;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 streak;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord), front = pixel;
    float own_depth = texelFetch(depth, pixel, 0).x;
    for (int i = 0; HAS_FRINGE && i < 4; i++) {
        ivec2 other = clamp(pixel + fringe * (2 * ivec2(i & 1, i >> 1) - 1), ivec2(0), textureSize(depth, 0) - 1);
        float other_depth = texelFetch(depth, other, 0).x;
        front = other_depth > own_depth ? other : front;
        own_depth = max(own_depth, other_depth);
    }
    vec2 moved = scale * (object_velocity_at(front) + (BY_CAMERA ? camera_velocity_at(uv, own_depth) : vec2(0.0)));
    float full = length(moved), clamped = min(full, max_radius);
    // On a scale that a half float holds evenly.
    float nearness = IS_ORTHOGRAPHIC ? 16.0 * own_depth : log2(max(own_depth, 1e-12));
    streak = full > 0.0 ? vec4(moved * (clamped / full), nearness, clamped) : vec4(0.0, 0.0, nearness, 0.0);
}
