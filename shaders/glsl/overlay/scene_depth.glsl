// The depth test of what is drawn over the finished picture. The scene's depth is jittered, and may be of another size.
#include "lib/samplers.glsl"
#include "lib/view.glsl"

layout(set = 2, binding = 0) uniform texture2D scene_depth;

bool is_hidden() {
    vec4 four = textureGather(sampler2D(scene_depth, nearest_clamp), gl_FragCoord.xy / view.size);
    float farthest = min(min(four.x, four.y), min(four.z, four.w));
    return gl_FragCoord.z * 1.002 + 2.0 * fwidth(gl_FragCoord.z) < farthest;
}
