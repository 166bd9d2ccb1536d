// The varyings from `surface_vertex.glsl` to `fragment_point.glsl`. Each defines VARYING first.

layout(location = 0) VARYING vec3 v_position;
layout(location = 1) VARYING vec3 v_normal;
layout(location = 2) VARYING vec4 v_tangent;
layout(location = 3) VARYING vec4 v_uvs;
layout(location = 4) VARYING vec4 v_color;
layout(location = 5) flat VARYING uint v_instance;
// The material's features and maps, in a general pipeline.
layout(location = 6) flat VARYING uint v_features;
layout(location = 7) flat VARYING uint v_maps;
