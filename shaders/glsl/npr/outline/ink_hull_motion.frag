#version 460
// Motion vectors for inverted-hull outlines.
#include "temporal/velocity_fragment.glsl"
