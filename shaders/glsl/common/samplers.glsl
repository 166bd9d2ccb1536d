// The graph's samplers. Bindings 28 to 31 of the pass's set are theirs.
#extension GL_EXT_samplerless_texture_functions : require

layout(set = 2, binding = 28) uniform sampler nearest_clamp;
layout(set = 2, binding = 29) uniform sampler linear_clamp;
layout(set = 2, binding = 30) uniform sampler linear_repeat;
layout(set = 2, binding = 31) uniform samplerShadow shadow_compare;
