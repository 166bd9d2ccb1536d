#version 460
// Energy-preserving panorama downsample. Its triangle filter widens toward the poles, to stay isotropic.
#include "lib/math.glsl"
#include "lib/samplers.glsl"

const float MAX_STRETCH = 8.0;

layout(set = 2, binding = 0) uniform texture2D larger;
layout(push_constant) uniform Push { vec2 size; };
layout(location = 0) out vec4 smaller;

void main() {
    ivec2 larger_size = textureSize(larger, 0);
    vec2 scale = vec2(larger_size) / size, center = gl_FragCoord.xy * scale;
    float stretch = min(floor(1.0 / sin(gl_FragCoord.y / size.y * PI)), min(MAX_STRETCH, size.x / 2.0));
    vec2 radius = max(scale * vec2(max(stretch, 1.0), 1.0), 1.0);
    ivec2 first = ivec2(ceil(center - radius - 0.5)), last = ivec2(floor(center + radius - 0.5));
    vec4 sum = vec4(0.0);
    for (int y = max(first.y, 0); y <= min(last.y, larger_size.y - 1); y++) {
        float solid_angle = sin((float(y) + 0.5) / float(larger_size.y) * PI);
        for (int x = first.x; x <= last.x; x++) {
            vec2 tent = 1.0 - abs(vec2(x, y) + 0.5 - center) / radius;
            int wrapped = x < 0 ? x + larger_size.x : x >= larger_size.x ? x - larger_size.x : x;
            sum += vec4(texelFetch(larger, ivec2(wrapped, y), 0).rgb, 1.0) * tent.x * tent.y * solid_angle;
        }
    }
    smaller = vec4(storable(sum.rgb / sum.a), 1.0);
}
