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

void place(vec3 position) {
    gl_Position = view.clip_from_world * vec4(position, 1.0);
    gl_PointSize = 1.0;
    gl_ClipDistance[0] = dot(view.clip_plane, vec4(position, 1.0));
}
