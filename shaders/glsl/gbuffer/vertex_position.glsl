// Transforms a mesh's vertex to clip space.
#include "billboard.glsl"
#include "lib/material/table.glsl"

layout(location = 0) in uint in_instance;
layout(location = 1) in vec3 in_position;

// Invariant, because later passes draw the same surface with an equal depth test.
out gl_PerVertex {
    invariant vec4 gl_Position;
    float gl_PointSize;
    float gl_ClipDistance[1];
};

// What lies exactly in a face is drawn a little nearer, so that it wins the tie: by its material's `lift`, or for
// points and lines by far more, since their pixels lie up to half a pixel beside them.
const uint PLACE_LIFTED = 1u << 0;
const uint PLACE_LINE = 1u << 1;
const uint PLACE_BILLBOARD = 1u << 2;
const float LINE_LIFT = 2.0;
layout(constant_id = 23) const uint DRAW_PLACEMENT = 0;

vec4[3] placed_rows(Instance instance) { return (DRAW_PLACEMENT & PLACE_BILLBOARD) != 0 ? rows_in_view(instance) : instance.rows; }

void place(vec3 position) {
    gl_Position = view.clip_from_world * vec4(position, 1.0);
    if ((DRAW_PLACEMENT & (PLACE_LIFTED | PLACE_LINE)) != 0) {
        float pixels = (DRAW_PLACEMENT & PLACE_LINE) != 0 ? LINE_LIFT : materials[instance_material(in_instance)].lift;
        // Perspective depth is the near plane's distance over the point's.
        float lift = 2.0 * pixels / view.size.y * view.half_extent.y;
        gl_Position.z += lift * mix(gl_Position.z, -(view.clip_from_world * vec4(view.forward, 0.0)).z, view.is_orthographic != 0);
    }
#ifdef CLAMPS_DEPTH
    gl_Position.z = mix(gl_Position.z, min(gl_Position.z, 1.0), view.is_orthographic != 0);
#endif
    gl_PointSize = 1.0;
    gl_ClipDistance[0] = dot(view.clip_plane, vec4(position, 1.0));
}
