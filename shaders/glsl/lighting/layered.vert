#version 460
// Vertex shader for forward-shaded layered materials.
#include "gbuffer/surface_vertex.glsl"
