// The vertex shader of an infinite plane. A plane's depth is linear across the screen, so one triangle
// over all of it will do: the far plane cuts it at the horizon.
#include "plane.glsl"

out gl_PerVertex {
    vec4 gl_Position;
    float gl_ClipDistance[1];
};

void main() {
    vec2 corner = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4.0 - 1.0;
    vec4 in_clip = plane.equation * view.world_from_clip;
    gl_Position = vec4(corner, -dot(in_clip.xyw, vec3(corner, 1.0)) / in_clip.z, 1.0);
    gl_ClipDistance[0] = dot(view.clip_plane * view.world_from_clip, gl_Position);
}
