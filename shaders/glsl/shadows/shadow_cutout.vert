#version 460
// Shadow map pass for alpha-tested casters.
#include "gbuffer/surface_vertex.glsl"
