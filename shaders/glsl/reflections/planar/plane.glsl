// Planar reflection and refraction: a mirror's or water's plane, and lookups into the views drawn for it.
#include "lib/math.glsl"
#include "lib/samplers.glsl"
#include "lib/view.glsl"

layout(set = 2, binding = 0) uniform Plane {
    // Its normal is on the eye's side.
    vec4 equation;
    // From this view's uv to each texture's: a scale, then an offset.
    vec4 reflection_window;
    vec4 refraction_window;
    // The reflection's filter radius in pixels; 0 if its texels are this view's pixels.
    float filter_radius;
} plane;

float height_over_plane(vec3 position) { return dot(plane.equation, vec4(position, 1.0)); }

// Past the horizon it is merely very far, so that derivatives stay finite.
vec3 point_on_plane(vec2 uv) {
    vec3 start = position_at(uv, 1.0), ray = -toward_eye(start);
    return start + ray * height_over_plane(start) / max(-dot(plane.equation.xyz, ray), 1e-6);
}

// How far across the screen a point moves with a short step.
vec2 uv_step(vec3 position, vec3 step) {
    vec4 clip = view.clip_from_world * vec4(position, 1.0), change = view.clip_from_world * vec4(step, 0.0);
    return 0.5 * (change.xy - clip.xy / clip.w * change.w) / clip.w;
}

// The lookup is offset down the reflection. Otherwise a low-resolution one's filter would read across the waterline,
// into the inside of clipped geometry.
vec2 reflection_uv(vec2 uv, vec3 position) {
    vec2 down = uv_step(position, -plane.equation.xyz * 2.0 * half_height_at(position) / view.size.y);
    return (uv + down * plane.filter_radius / max(length(down * view.size), 0.5)) * plane.reflection_window.xy + plane.reflection_window.zw;
}
