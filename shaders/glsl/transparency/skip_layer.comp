#version 460
// Copies a view's indirect draws, with no instances if the layer is empty.
#include "lib/groups.glsl"
#include "visibility/chunks.glsl"

layout(local_size_x = 64) in;
layout(push_constant) uniform Push { uint count; };
layout(set = 2, binding = 0) readonly buffer Commands { DrawCommand commands[]; };
layout(set = 2, binding = 1) readonly buffer IsFilled { uint is_filled[]; };
layout(set = 2, binding = 2) writeonly buffer Kept { DrawCommand kept[]; };

void main() {
    uint index = linear_group() * gl_WorkGroupSize.x + gl_LocalInvocationIndex;
    if (index >= count) return;
    DrawCommand command = commands[index];
    command.instance_count *= is_filled[0];
    kept[index] = command;
}
