// What every vertex shader for the scene's meshes starts from.
#include "common/instances.glsl"
#include "common/normals.glsl"
#include "common/octahedral.glsl"

layout(location = 0) in uint in_instance;
layout(location = 1) in vec3 in_position;
// The normal and the welded normal, both octahedral.
layout(location = 2) in vec4 in_normals;
layout(location = 3) in vec4 in_tangent;
layout(location = 4) in vec4 in_uvs;
layout(location = 5) in vec4 in_color;

// Later passes find the same surface again by equal depth.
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
