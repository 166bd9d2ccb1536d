// Wire outlines are drawn without indices, as a strip of two triangles around each edge of each face.
#include "visibility/chunks.glsl"

const uint CORNERS_OF_EDGE = 6;

layout(set = 2, binding = 0) readonly buffer Commands { DrawCommand commands[]; };
