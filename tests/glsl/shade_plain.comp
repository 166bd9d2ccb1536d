#version 460
#include "shade_hits.glsl"
