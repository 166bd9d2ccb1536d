#version 460
#include "geometry/surface_vertex.glsl"
