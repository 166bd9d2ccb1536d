#version 460
// Notes the level of detail, and the cluster, of each entry of a draw list.
#include "lib/groups.glsl"
#include "visibility/chunks.glsl"

layout(local_size_x = 64) in;
layout(push_constant) uniform Push { uint part_count; };
layout(set = 2, binding = 0) readonly buffer Parts { DrawPart parts[]; };
layout(set = 2, binding = 1) readonly buffer Chunks { Chunk chunks[]; };
layout(set = 2, binding = 2) readonly buffer Clusters { Cluster clusters[]; };
layout(set = 2, binding = 3) readonly buffer Commands { DrawCommand commands[]; };
layout(set = 2, binding = 4) writeonly buffer Tags { uvec2 tags[]; };

void main() {
    uint index = linear_group() * gl_WorkGroupSize.x + gl_LocalInvocationIndex;
    if (index >= part_count) return;
    DrawPart part = parts[index];
    bool is_cluster = part.cluster != NO_CLUSTER;
    for (uint level = 0; level < (is_cluster ? 1 : chunks[part.chunk].level_count); level++) {
        DrawCommand command = commands[part.first_draw + level];
        uvec2 tag = is_cluster ? uvec2(clusters[part.cluster].level, part.cluster + 1) : uvec2(level, 0);
        for (uint i = 0; i < command.instance_count; i++) tags[command.first_instance + i] = tag;
    }
}
