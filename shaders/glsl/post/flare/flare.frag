#version 460
// Screen-space lens flare: ghosts, halo and streak. Ghosts lie on the line through their source and the screen's
// center. After John Chapman, 2017.
#include "post/taps.glsl"

layout(push_constant) uniform Push {
    // The fraction of the light in the ghosts, in the halo and in the streak.
    vec3 weights;
};
layout(set = 2, binding = 0) uniform texture2D iris;
layout(set = 2, binding = 1) uniform texture2D streak;
layout(set = 2, binding = 2) uniform texture2D ring;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 flare;

// Each ghost's tint, from the coatings that reflected it, and its magnification about the middle.
const vec4 GHOSTS[6] = {
    {0.30, 0.18, 0.08, 0.62},
    {0.04, 0.10, 0.07, 0.30},
    {0.06, 0.07, 0.16, -0.36},
    {0.10, 0.28, 0.22, -0.70},
    {0.42, 0.20, 0.36, -1.10},
    {0.40, 0.52, 0.90, -1.75},
};
const vec3 STREAK_TINT = vec3(0.45, 0.8, 1.75);

// Sources fade toward the screen's edge, so that their flare does not pop as they leave.
vec3 source(vec2 from_middle) {
    vec2 inside = 1.0 - smoothstep(0.42, 0.5, abs(from_middle));
    return textureLod(sampler2D(iris, linear_clamp), from_middle + 0.5, 0.0).rgb * (inside.x * inside.y);
}

void main() {
    vec2 here = uv - 0.5;
    vec3 ghosts = vec3(0.0);
    for (int i = 0; i < GHOSTS.length(); i++) {
        ghosts += GHOSTS[i].rgb * source(here / GHOSTS[i].w) / square(GHOSTS[i].w);
    }
    vec3 halo = textureLod(sampler2D(ring, linear_clamp), uv, 0.0).rgb;
    vec3 line = STREAK_TINT * texelFetch(streak, ivec2(gl_FragCoord), 0).rgb;
    flare = vec4(mat3(ghosts, halo, line) * weights, 0.0);
}
