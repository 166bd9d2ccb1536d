// The graph's samplers. Bindings 28 to 31 of the pass's set are theirs.
#extension GL_EXT_samplerless_texture_functions : require

layout(set = 2, binding = 28) uniform sampler nearest_clamp;
layout(set = 2, binding = 29) uniform sampler linear_clamp;
layout(set = 2, binding = 30) uniform sampler linear_repeat;
layout(set = 2, binding = 31) uniform samplerShadow shadow_compare;

// The first channel of the 2 by 2 texels from `corner`, row by row, in one read. Past the edge it repeats the edge.
vec4 square_at(texture2D image, ivec2 corner, vec2 size) { return textureGather(sampler2D(image, nearest_clamp), (corner + 1.0) / size).wzxy; }
