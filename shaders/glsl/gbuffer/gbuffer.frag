#version 460
// G-buffer pass, with a descriptor set for each material.
#include "fill_gbuffer.glsl"
