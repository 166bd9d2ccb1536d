#version 460
// Puts the packed rows of moved instances in their places, and keeps the old ones for motion vectors.
#include "lib/detail/instance_row.glsl"
#include "lib/groups.glsl"

layout(local_size_x = 64) in;
layout(push_constant) uniform Push { uint count; };
layout(set = 2, binding = 0) readonly buffer Slots { uint slots[]; };
layout(set = 2, binding = 1) readonly buffer Moved { Instance moved[]; };
layout(set = 2, binding = 2) buffer Instances { Instance instances[]; };
layout(set = 2, binding = 3) writeonly buffer PreviousInstances { Instance previous_instances[]; };

void main() {
    uint index = linear_group() * gl_WorkGroupSize.x + gl_LocalInvocationIndex;
    if (index >= count) return;
    uint slot = slots[index];
    previous_instances[slot] = instances[slot];
    instances[slot] = moved[index];
}
