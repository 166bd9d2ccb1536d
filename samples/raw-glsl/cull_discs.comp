#version 460
// Keeps the discs of a grid that lie in one of three rings. They never overlap, so their order does not show.
#define LIST_ACCESS
#include "disc_list.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

void main() {
    // In half cells, from the middle. Integers make every driver cull alike.
    ivec2 cell = 2 * ivec2(gl_GlobalInvocationID.xy) + 1 - ivec2(gl_NumWorkGroups.xy * gl_WorkGroupSize.xy);
    for (int ring = 0; ring < 3; ring++) {
        ivec2 offset = cell - ivec2(26 * ring - 26, 0);
        int squared = offset.x * offset.x + offset.y * offset.y;
        if (squared < 200 || squared > 440) continue;
        discs[atomicAdd(instance_count, 1)] = disc_at(cell / 28.0, 0.033, ring);
        return;
    }
}
