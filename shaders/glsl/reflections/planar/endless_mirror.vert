#version 460
// Vertex shader of the infinite mirror.
#include "endless.glsl"
