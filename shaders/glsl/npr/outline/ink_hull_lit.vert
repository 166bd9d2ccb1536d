#version 460
// Vertex shader for lit inverted-hull outlines.
#include "hull_vertex.glsl"
