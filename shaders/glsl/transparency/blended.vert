#version 460
// Vertex shader for alpha-blended surfaces.
#include "gbuffer/surface_vertex.glsl"
