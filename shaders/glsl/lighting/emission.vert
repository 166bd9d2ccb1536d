#version 460
// Vertex shader of the emission pass.
#include "gbuffer/surface_vertex.glsl"
