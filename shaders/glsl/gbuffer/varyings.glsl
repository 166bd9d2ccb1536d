// From `surface_vertex.glsl` to `material.glsl`. Each defines VARYING first.

layout(location = 0) VARYING vec3 at_position;
layout(location = 1) VARYING vec3 at_normal;
layout(location = 2) VARYING vec4 at_tangent;
layout(location = 3) VARYING vec4 at_uvs;
layout(location = 4) VARYING vec4 at_color;
layout(location = 5) flat VARYING uint at_instance;
