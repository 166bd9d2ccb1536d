#version 460
// Water on an infinite plane.
#include "reflections/planar/endless.glsl"
