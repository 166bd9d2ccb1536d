#version 460
// Vertex shader for inverted-hull outlines.
#include "hull_vertex.glsl"
