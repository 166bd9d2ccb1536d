#version 460
// A small picture of the frame, for Tracy.
#include "lib/math.glsl"
#include "lib/samplers.glsl"
#include "lib/srgb.glsl"
#include "post/tone_curves.glsl"

layout(push_constant) uniform Push { vec2 size; };
layout(set = 2, binding = 0) uniform texture2D radiance;
layout(set = 2, binding = 1) uniform Metered { float gain; };
layout(location = 0) out vec4 shown;

void main() {
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 4; i++) {
        vec2 uv = (gl_FragCoord.xy + 0.5 * vec2(i & 1, i >> 1) - 0.25) / size;
        sum += saturate(neutral(storable(textureLod(sampler2D(radiance, linear_clamp), uv, 0.0).rgb) * gain));
    }
    shown = vec4(to_srgb(sum / 4.0), 1.0);
}
