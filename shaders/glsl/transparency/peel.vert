#version 460
// Vertex shader for depth peeling.
#include "gbuffer/surface_vertex.glsl"
