#version 460
// Debug lines: expands each to a quad of its width in pixels, and one more for its soft edge.
#include "lib/view.glsl"

struct GizmoLine {
    // Relative to the eye.
    vec3 start;
    float width;
    vec3 end;
    uint shows_through;
    vec3 color;
};

layout(set = 2, binding = 1) readonly buffer Lines { GizmoLine lines[]; };
// From the line's middle, across it, and half its width, in pixels.
layout(location = 0) out vec2 v_across;
layout(location = 1) flat out vec4 v_style;

void main() {
    const uint IS_AT_END = 0x32, IS_ON_LEFT = 0x2c;
    GizmoLine line = lines[gl_InstanceIndex];
    vec4 a = view.clip_from_world * vec4(line.start, 1.0), b = view.clip_from_world * vec4(line.end, 1.0);
    vec2 past_near = vec2(a.w - a.z, b.w - b.z);
    // Cut at the near plane, and just before it so that rounding does not put an end behind the eye.
    float cut = past_near.x / (past_near.x - past_near.y);
    vec4 first = past_near.x < 0.0 ? mix(b, a, (1.0 - cut) * 0.9999) : a, last = past_near.y < 0.0 ? mix(a, b, cut * 0.9999) : b;
    vec3 ends[2] = vec3[](first.xyz / first.w, last.xyz / last.w);

    vec2 span = (ends[1].xy - ends[0].xy) * view.size, along = span == vec2(0.0) ? vec2(1.0, 0.0) : normalize(span);
    vec2 corner = vec2(uvec2(IS_AT_END, IS_ON_LEFT) >> gl_VertexIndex & 1) * 2.0 - 1.0, radii = 0.5 * line.width + vec2(0.0, 1.0);
    vec3 end = corner.x > 0.0 ? ends[1] : ends[0];
    end.xy += mat2(along, -along.y, along.x) * (corner * radii) * 2.0 / view.size;
    gl_Position = max(past_near.x, past_near.y) < 0.0 ? vec4(2.0, 2.0, 0.0, 1.0) : vec4(end.xy, clamp(end.z, 0.0, 1.0), 1.0);
    v_across = vec2(corner.y * radii.y, radii.x);
    v_style = vec4(line.color, line.shows_through);
}
