#version 460
// Motion vectors of moving objects.
#include "velocity_fragment.glsl"
