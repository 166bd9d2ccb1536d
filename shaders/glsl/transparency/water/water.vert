#version 460
#include "gbuffer/surface_vertex.glsl"
