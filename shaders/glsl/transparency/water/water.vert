#version 460
// Vertex shader for water meshes.
#include "gbuffer/surface_vertex.glsl"
