#version 460
// A panel that faces +Z, from x = -1.5 to 1.5 and y = -0.25 to 0.75, at z = 0.5.
#include "lib/view.glsl"

void main() {
    vec2 corner = vec2[](vec2(0, 0), vec2(1, 0), vec2(1, 1), vec2(0, 0), vec2(1, 1), vec2(0, 1))[gl_VertexIndex];
    gl_Position = view.clip_from_world * vec4(vec3(corner * vec2(3.0, 1.0) - vec2(1.5, 0.25), 0.5) - view.eye, 1.0);
}
