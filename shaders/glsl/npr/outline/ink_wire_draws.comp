#version 460
// Wire outlines: makes an indirect draw from each indirect draw of the surfaces.
#include "lib/groups.glsl"
#include "wire_commands.glsl"

layout(local_size_x = 64) in;

layout(push_constant) uniform Push { uint count; };
// Each is a VkDrawIndirectCommand.
layout(set = 2, binding = 1) writeonly buffer Draws { uvec4 draws[]; };

void main() {
    uint index = linear_group() * gl_WorkGroupSize.x + gl_LocalInvocationIndex;
    // The first instance tells the vertex shader which command it serves; not all drivers have gl_DrawID.
    if (index < count) draws[index] = uvec4(commands[index].index_count * CORNERS_OF_EDGE, commands[index].instance_count, 0, index * CHUNK_SIZE);
}
