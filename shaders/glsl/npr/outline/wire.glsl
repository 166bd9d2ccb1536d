// Wire outlines: expands one edge of a back face to a quad. It pulls its own vertices, and needs no wide lines.
#include "gbuffer/billboard.glsl"
#include "inks.glsl"
#include "wire_commands.glsl"

layout(push_constant) uniform Draw { uint draw_ink; };
layout(set = 2, binding = 1) readonly buffer Visible { uint visible[]; };
layout(set = 2, binding = 2) readonly buffer Indices { uint indices[]; };
layout(set = 2, binding = 3) readonly buffer Positions { float positions[]; };

out gl_PerVertex {
    invariant vec4 gl_Position;
    float gl_ClipDistance[1];
};

struct WireCorner {
    // The instance, and the vertex that it lies by.
    uint slot, vertex;
    // In pixels: past the edge's start, past its end, and to its side; and the line's radius.
    vec4 line;
};

#define vertex_in(floats, vertex) vec3(floats[3 * (vertex)], floats[3 * (vertex) + 1], floats[3 * (vertex) + 2])

// In pixels from the middle of the screen, with depth, and the distance from the clip plane over w.
vec4 on_screen(vec3 position) {
    vec4 clip = view.clip_from_world * vec4(position, 1.0);
    return vec4(clip.xy * view.size / 2.0, clip.z, dot(view.clip_plane, vec4(position, 1.0))) / clip.w;
}

float past_near_plane(vec3 position) {
    vec4 clip = view.clip_from_world * vec4(position, 1.0);
    return clip.w - clip.z;
}

WireCorner place_wire() {
    uint command = gl_InstanceIndex / CHUNK_SIZE, edge = gl_VertexIndex / CORNERS_OF_EDGE;
    uint slot = visible[commands[command].first_instance + gl_InstanceIndex % CHUNK_SIZE];
    uint face = commands[command].first_index + edge / 3 * 3, first_vertex = commands[command].first_vertex;
    vec4 rows[3] = rows_in_view(instances[slot]);
    uvec3 vertices;
    vec3 corners[3];
    for (uint i = 0; i < 3; i++) {
        vertices[i] = first_vertex + indices[face + (edge + i) % 3];
        corners[i] = to_world(rows, vertex_in(positions, vertices[i]));
    }
    vec3 front = cross(corners[1] - corners[0], corners[2] - corners[0]) * sign(determinant(linear_part(rows)));
    vec2 past = vec2(past_near_plane(corners[0]), past_near_plane(corners[1]));
    bool is_drawn = dot(front, toward_eye(corners[0])) < 0.0 && max(past.x, past.y) > 0.0 && (instances[slot].flags & INSTANCE_INKED) != 0;

    // The front faces hide the inner half of a silhouette's line, so its radius is the width.
    Ink ink = inks[draw_ink];
    vec4 ends[2];
    vec2 radii;
    for (int i = 0; i < 2; i++) {
        vec3 end = past[i] < 0.0 ? mix(corners[0], corners[1], past.x / (past.x - past.y)) : corners[i];
        radii[i] = width_at(ink, dot(end, view.forward));
        // Sunk by its radius, a line hides behind its own face where that is visible, as on a leaf.
        ends[i] = on_screen(end - toward_eye(end) * radii[i] * 2.0 * half_height_at(end) / view.size.y);
    }

    const uint IS_AT_END = 0x32, IS_ON_LEFT = 0x2c;
    uint bit = 1u << gl_VertexIndex % CORNERS_OF_EDGE;
    bool is_end = (IS_AT_END & bit) != 0;
    float span = distance(ends[0].xy, ends[1].xy), radius = is_end ? radii.y : radii.x;
    vec2 along = span > 0.0 ? (ends[1].xy - ends[0].xy) / span : vec2(1.0, 0.0);
    vec2 offset = vec2(is_end ? radius : -radius, (IS_ON_LEFT & bit) != 0 ? radius : -radius);
    vec4 end = is_end ? ends[1] : ends[0];
    vec2 pixel = end.xy + mat2(along, -along.y, along.x) * offset;
    gl_Position = is_drawn ? vec4(pixel * 2.0 / view.size, min(end.z, 1.0), 1.0) : vec4(2.0, 2.0, 0.0, 1.0);
    gl_ClipDistance[0] = is_drawn ? end.w : -1.0;
    vec4 line = vec4(offset.x + (is_end ? vec2(span, 0.0) : vec2(0.0, -span)), offset.y, radius);
    return WireCorner(slot, is_end ? vertices.y : vertices.x, line);
}
