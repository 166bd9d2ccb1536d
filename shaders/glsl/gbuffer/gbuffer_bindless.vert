#version 460
#include "surface_vertex.glsl"
