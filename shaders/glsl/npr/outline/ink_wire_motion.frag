#version 460
// Motion vectors for wire outlines.
#include "temporal/velocity_fragment.glsl"
