#version 460
// Glow source for a lamp: a billboard just in front of its bulb.
#include "glow.glsl"
#include "post/disc.glsl"

struct Bulb {
    vec3 position;
    float radius;
    // The light that it sends toward the eye, in candela.
    vec3 intensity;
};

layout(set = 2, binding = 0) readonly buffer Bulbs { Bulb bulbs[]; };
layout(location = 0) out vec2 offset;
layout(location = 1) flat out vec4 light;

// Smaller discs would twinkle as they crossed pixels.
const float MIN_PIXELS = 2.5;

void main() {
    Bulb bulb = bulbs[gl_InstanceIndex];
    float radius = max(bulb.radius, MIN_PIXELS * 2.0 * half_height_at(bulb.position) / view.size.y);
    offset = corner_round_disc(gl_VertexIndex);
    // The disc fades as 1 - r², which halves its area.
    light = glow_of(bulb.intensity / (0.5 * PI * square(radius)), bulb.position);
    gl_Position = view.clip_from_world * vec4(bulb.position + vec3(offset * radius, 0.0) * mat3(view.view_from_world), 1.0);
    vec4 front = view.clip_from_world * vec4(bulb.position - view.forward * bulb.radius, 1.0);
    gl_Position.z = (front.w > 0.0 ? min(front.z / front.w, 1.0) : 1.0) * gl_Position.w;
}
