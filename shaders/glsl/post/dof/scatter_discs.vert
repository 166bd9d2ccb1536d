#version 460
// Sprite DoF: a triangle around the circle of confusion of each pixel in one depth slice.
#include "circle_of_confusion.glsl"
#include "post/disc.glsl"
#include "post/taps.glsl"

// Scatters coverage in place of radiance.
layout(constant_id = 0) const bool OF_COVERAGE = false;
// The slice holds the circles from the first radius up to the second.
layout(push_constant) uniform Push { vec2 slice; };
layout(set = 2, binding = 0) uniform texture2D radiance;
layout(location = 0) flat out vec4 light;
layout(location = 1) flat out vec3 disc;

void main() {
    ivec2 size = textureSize(radiance, 0);
    int index = gl_VertexIndex / 3, corner = gl_VertexIndex % 3;
    ivec2 pixel = ivec2(index % size.x, index / size.x);
    float circle = circle_at(pixel), radius = max(abs(circle), 0.5);
    vec4 color = finite(texelFetch(radiance, pixel, 0));
    // The area includes the disc's soft rim.
    light = vec4(OF_COVERAGE ? color.aaa : color.rgb, 1.0) / (PI * (square(radius) + 1.0 / 12.0));
    disc = vec3(vec2(pixel) + 0.5, radius);
    vec2 offset = corner_round_disc(corner);
    vec2 position = (disc.xy + offset * (radius + 0.5)) / vec2(size) * 2.0 - 1.0;
    gl_Position = circle >= slice.x && circle < slice.y ? vec4(position, 0.0, 1.0) : vec4(2.0, 2.0, 0.0, 1.0);
}
