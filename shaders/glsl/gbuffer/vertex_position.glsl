// Transforms a mesh's vertex to clip space.
#include "lib/scene.glsl"

layout(location = 0) in uint in_instance;
layout(location = 1) in vec3 in_position;

// Invariant, because later passes draw the same surface with an equal depth test.
out gl_PerVertex {
    invariant vec4 gl_Position;
    float gl_PointSize;
    float gl_ClipDistance[1];
};

// What lies exactly in a face is drawn this many twentieths of a pixel nearer, so that it wins the tie.
layout(constant_id = 23) const uint DRAW_LIFT = 0;

void place(vec3 position) {
    gl_Position = view.clip_from_world * vec4(position, 1.0);
    if (DRAW_LIFT != 0) {
        // Perspective depth is the near plane's distance over the point's.
        float lift = DRAW_LIFT / (10.0 * view.size.y) * view.half_extent.y;
        gl_Position.z += lift * mix(gl_Position.z, -(view.clip_from_world * vec4(view.forward, 0.0)).z, view.is_orthographic != 0);
    }
#ifdef CLAMPS_DEPTH
    gl_Position.z = mix(gl_Position.z, min(gl_Position.z, 1.0), view.is_orthographic != 0);
#endif
    gl_PointSize = 1.0;
    gl_ClipDistance[0] = dot(view.clip_plane, vec4(position, 1.0));
}
