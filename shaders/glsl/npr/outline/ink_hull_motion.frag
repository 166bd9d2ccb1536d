#version 460
#include "temporal/velocity_fragment.glsl"
