#version 460
#include "reflections/planar/endless.glsl"
