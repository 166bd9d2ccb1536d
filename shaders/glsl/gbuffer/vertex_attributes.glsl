// The vertex attributes of the scene's meshes.
#include "lib/detail/normal_matrix.glsl"
#include "lib/detail/octahedral.glsl"
#include "vertex_position.glsl"

// The normal and the welded normal, both octahedral.
layout(location = 2) in vec4 in_normals;
layout(location = 3) in vec4 in_tangent;
layout(location = 4) in vec4 in_uvs;
layout(location = 5) in vec4 in_color;
