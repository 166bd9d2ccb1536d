#version 460
// Vertex shader for the glow of emissive surfaces.
#include "gbuffer/surface_vertex.glsl"
