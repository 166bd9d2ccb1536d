#version 460
#include "endless.glsl"
