#version 460
// Supersampled outlines: puts water and the endless mirror among their surfaces. Both are planes, so one pixel of the
// view's G-buffer gives their exact depth at every sample near it.
#include "lib/gbuffer.glsl"

// Of the view's G-buffer, in uv.
layout(push_constant) uniform Push { vec2 jitter; };
layout(location = 0) in vec2 uv;
layout(location = 0) out uvec4 words;

void main() {
    ivec2 size = textureSize(gbuffer_depth, 0), corner = ivec2(floor((uv + jitter) * size - 0.5));
    ivec2 found = ivec2(-1);
    for (int i = 0; i < 4; i++) {
        ivec2 pixel = clamp(corner + ivec2(i & 1, i >> 1), ivec2(0), size - 1);
        if ((id_at(pixel) & ID_INSTANCE) == ID_INSTANCE) found = pixel;
    }
    if (found.x < 0) discard;
    vec3 normal = geometric_normal_at(found), on_plane = position_at((found + 0.5) / size - jitter, depth_at(found));
    // The plane in clip space.
    vec4 plane = vec4(normal, -dot(normal, on_plane)) * view.world_from_clip;
    float depth = -dot(plane.xyw, vec3(uv * 2.0 - 1.0, 1.0)) / plane.z;
    if (!(depth > 0.0)) discard;
    gl_FragDepth = min(depth, 1.0);
    words = pack_for_ink(words_at(found), vec4(1.0));
}
