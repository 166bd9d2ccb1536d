#version 460
// Surface coordinates of skinned and morphed meshes: hands on where each vertex lies in the rest pose.
#include "gbuffer/vertex_position.glsl"

layout(set = 2, binding = 0) readonly buffer Sources { float sources[]; };
// By instance: the word at which its rest positions would start, were its first posed vertex number 0.
layout(set = 2, binding = 1) readonly buffer SourceOffsets { uint source_offsets[]; };
layout(location = 0) out vec3 at_rest;

void main() {
    place(to_world(placed_rows(instances[in_instance]), in_position));
    uint word = source_offsets[in_instance] + 3 * uint(gl_VertexIndex);
    at_rest = vec3(sources[word], sources[word + 1], sources[word + 2]);
}
