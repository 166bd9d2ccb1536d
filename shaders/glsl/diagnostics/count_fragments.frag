#version 460
// Counts each instance's fragments.

layout(set = 2, binding = 0) buffer Counts { uint counts[]; };
layout(location = 0) flat in uint v_instance;
layout(location = 0) out vec4 unused;

void main() {
    atomicAdd(counts[v_instance], 1);
    unused = vec4(0.0);
}
