#version 460
// Takes outlines out of the finished scene color again, wherever nothing has been drawn over them since.
#include "ink_in_fog.glsl"

layout(set = 2, binding = 2) uniform texture2D before_ink;
layout(set = 2, binding = 3) uniform texture2D finished;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 radiance;
// The fraction of the ink that was taken.
layout(location = 1) out float lifted;

void main() {
    vec4 ink = layer_at(uv);
    radiance = texelFetch(finished, ivec2(gl_FragCoord), 0);
    lifted = 1.0;
    if (ink.a == 0.0) return;
    vec4 bare = texelFetch(before_ink, ivec2(gl_FragCoord), 0);
    float surface = depth_under(uv);
    vec4 inked = fogged(ink + bare * (1.0 - ink.a), uv, surface);
    bare = fogged(bare, uv, surface);
    // Clear glass changes little, and the lines behind it stay sharp.
    float change = largest(abs(radiance.rgb - inked.rgb)) / max(largest(max(bare.rgb, inked.rgb)), 1e-6);
    lifted = 1.0 - smoothstep(0.1, 0.2, change);
    radiance = max(radiance + lifted * (bare - inked), 0.0);
}
