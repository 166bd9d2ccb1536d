#version 460
#include "fill_gbuffer.glsl"
