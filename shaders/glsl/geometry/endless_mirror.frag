#version 460
// A perfect mirror that has no edge, found by ray.
#include "common/gbuffer_write.glsl"
#include "common/view.glsl"

layout(push_constant) uniform Push { vec4 plane; };
layout(location = 0) in vec2 uv;

void main() {
    vec3 start = position_at(uv, 1.0), ray = ray_at(uv);
    float reach = -dot(plane, vec4(start, 1.0)) / dot(plane.xyz, ray);
    if (!(reach > 0.0)) discard;
    vec3 position = start + ray * reach;
    vec4 clip = view.clip_from_world * vec4(position, 1.0);
    gl_FragDepth = clamp(clip.z / clip.w, 1e-30, 1.0);
    Surface mirror = Surface(position, plane.xyz, plane.xyz, vec3(1.0), 1.0, 0.0, 1.0, 1.0, SHADING_UNLIT, ~0u);
    write_surface(mirror, ID_INSTANCE | ID_MIRROR | ID_NO_INK);
}
