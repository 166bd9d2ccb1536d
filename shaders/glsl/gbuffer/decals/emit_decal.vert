#version 460
// Vertex shader for decals.
#include "decal_vertex.glsl"
