#version 460
#extension GL_EXT_nonuniform_qualifier : require
#define BINDLESS
#include "fill_gbuffer.glsl"
