#version 460
// Lines of equal height on the G-buffer's surfaces, which are brighter where the sun reaches them.
#include "lib/gbuffer.glsl"
#include "lib/lights.glsl"

layout(push_constant) uniform Contours {
    vec3 color;
    float spacing;
};
layout(location = 0) out vec4 painted;

void main() {
    Surface surface = surface_at(ivec2(gl_FragCoord));
    float level = fract((surface.position.y + view.eye.y) / spacing);
    float sun = sun_shadow(surface.position, surface.geometric_normal);
    painted = abs(level - 0.5) < 0.08 ? vec4(color * mix(0.25, 1.0, sun), 1.0) : vec4(0.0);
}
