#version 460
// Vertex shader for transmissive surfaces.
#include "gbuffer/surface_vertex.glsl"
