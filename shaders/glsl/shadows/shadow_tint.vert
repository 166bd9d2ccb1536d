#version 460
// Tint map pass for see-through casters.
#define CLAMPS_DEPTH
#include "gbuffer/surface_vertex.glsl"
