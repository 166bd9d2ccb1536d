#version 460
// Vertex shader for picking.
#include "gbuffer/surface_vertex.glsl"
