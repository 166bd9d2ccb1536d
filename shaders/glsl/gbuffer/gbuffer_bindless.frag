#version 460
// G-buffer pass, with bindless textures.
#extension GL_EXT_nonuniform_qualifier : require
#define BINDLESS
#include "fill_gbuffer.glsl"
