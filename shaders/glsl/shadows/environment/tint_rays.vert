#version 460
// Vertex shader for colored environment shadows.
#include "gbuffer/surface_vertex.glsl"
