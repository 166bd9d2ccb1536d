#version 460
// A host's upscaler, which shows the motion vectors that it is given in red and green.
#include "lib/samplers.glsl"

layout(set = 2, binding = 0) uniform texture2D color;
layout(set = 2, binding = 1) uniform texture2D motion;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 upscaled;

void main() { upscaled = vec4(abs(texture(sampler2D(motion, nearest_clamp), uv).xy), texture(sampler2D(color, linear_clamp), uv).ba); }
