#version 460
#include "planes/endless.glsl"
