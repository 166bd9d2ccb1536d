#version 460
// Shadow map pass for opaque casters: depth only.
#include "lib/scene.glsl"

layout(location = 0) in uint in_instance;
layout(location = 1) in vec3 in_position;

void main() { gl_Position = view.clip_from_world * vec4(to_world(instances[in_instance].rows, in_position), 1.0); }
