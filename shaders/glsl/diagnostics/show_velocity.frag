#version 460
// Debug view of velocity: red grows to the right, and green downward.
#include "lib/srgb.glsl"
#include "lib/velocity.glsl"

// The speed at which a color is full, in pixels a frame.
layout(push_constant) uniform Push { float full_speed; };
layout(location = 0) out vec4 shown;

void main() {
    vec2 pixels = velocity_at(ivec2(gl_FragCoord)) * view.size;
    shown = vec4(from_srgb(vec3(0.5 + 0.5 * clamp(pixels / full_speed, -1.0, 1.0), 0.5)), 1.0);
}
