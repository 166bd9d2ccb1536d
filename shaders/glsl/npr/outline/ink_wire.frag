#version 460
// Wire outlines: round caps, so that lines join at any angle.

layout(location = 0) in vec4 at_line;
layout(location = 1) flat in vec4 at_ink;
layout(location = 0) out vec4 ink;

void main() {
    float past_ends = max(max(-at_line.x, at_line.y), 0.0);
    if (length(vec2(past_ends, at_line.z)) > at_line.w) discard;
    ink = at_ink;
}
