#version 460
#include "velocity_fragment.glsl"
