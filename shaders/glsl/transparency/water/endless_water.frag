#version 460
#include "water_surface.glsl"
