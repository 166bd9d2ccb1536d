#version 460
#include "geometry/moved.glsl"
