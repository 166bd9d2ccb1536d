#version 460
// Motion blur's TileMax and NeighborMax: the longest and shortest velocity in a block and its margin.
#include "lib/samplers.glsl"

// The first step reads one streak from each texel, and later ones two.
layout(constant_id = 0) const bool IS_FIRST = true;
layout(push_constant) uniform Push {
    ivec2 block;
    ivec2 margin;
};
layout(set = 2, binding = 0) uniform texture2D source;
layout(location = 0) out vec4 ranked;

void main() {
    ivec2 corner = ivec2(gl_FragCoord) * block;
    ivec2 first = max(corner - margin, 0), end = min(corner + block + margin, textureSize(source, 0));
    vec2 longest = vec2(0.0), shortest = vec2(1e4);
    for (int y = first.y; y < end.y; y++) {
        for (int x = first.x; x < end.x; x++) {
            vec4 pair = texelFetch(source, ivec2(x, y), 0);
            if (IS_FIRST) pair.zw = pair.xy;
            if (dot(pair.xy, pair.xy) > dot(longest, longest)) longest = pair.xy;
            if (dot(pair.zw, pair.zw) < dot(shortest, shortest)) shortest = pair.zw;
        }
    }
    ranked = vec4(longest, shortest);
}
