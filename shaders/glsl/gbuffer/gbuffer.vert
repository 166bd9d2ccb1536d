#version 460
// Vertex shader of the G-buffer pass.
#include "surface_vertex.glsl"
