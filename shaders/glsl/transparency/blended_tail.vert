#version 460
// Vertex shader for what lies behind the last exact layer.
#include "gbuffer/surface_vertex.glsl"
