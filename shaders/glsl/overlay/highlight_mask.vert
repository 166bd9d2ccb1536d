#version 460
// Vertex shader for the mask of highlighted instances.
#include "gbuffer/surface_vertex.glsl"
