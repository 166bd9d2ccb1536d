#version 460
#define MATERIAL_MAPS
#include "shade_hits.glsl"
