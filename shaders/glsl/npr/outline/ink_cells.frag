#version 460
// Crowding: the mean of the seeds in each square cell. The mean radius is the fraction that ink would cover.
#include "lib/samplers.glsl"

// Without one, the seeds have only two channels.
layout(constant_id = 0) const bool HAS_BRUSH = false;
// Half of a cell's side, since one read takes four seeds.
layout(push_constant) uniform Push { int reads; };
layout(set = 2, binding = 0) uniform texture2D seeds;
layout(location = 0) out vec4 mean;

void main() {
    vec2 first = floor(gl_FragCoord.xy) * 2.0 * reads + 1.0, size = vec2(textureSize(seeds, 0));
    vec4 sum = vec4(0.0);
    for (int y = 0; y < reads; y++) {
        for (int x = 0; x < reads; x++) {
            vec2 corner = first + 2.0 * vec2(x, y);
            if (corner.x <= size.x && corner.y <= size.y) sum += textureLod(sampler2D(seeds, linear_clamp), corner / size, 0.0);
        }
    }
    mean = vec4(sum.xy, HAS_BRUSH ? sum.zw : vec2(0.0)) / (reads * reads);
}
