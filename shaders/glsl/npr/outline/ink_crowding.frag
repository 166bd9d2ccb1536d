#version 460
// Crowding: from the ink in 3×3 cells to what becomes of the lines among them.
#include "lib/math.glsl"
#include "lib/samplers.glsl"
#include "seed.glsl"

// Lines thin so as to cover no more than this, which is what two side by side do, down to a fraction of their width.
const float MAX_COVERAGE = 0.34, THINNEST = 0.25;

layout(push_constant) uniform Push {
    float thinning;
    float taper;
    // The fraction of the pixels that lie beside one straight edge.
    float lone_edge;
};
layout(set = 2, binding = 0) uniform texture2D cells;
// The coverage, which is 0 far from any line; the factor on the width; and the wobble in pixels.
layout(location = 0) out vec4 crowding;

void main() {
    ivec2 last = textureSize(cells, 0) - 1;
    vec4 mean = vec4(0.0);
    float count = 0.0;
    for (int i = 0; i < 9; i++) {
        ivec2 cell = ivec2(gl_FragCoord) + ivec2(i % 3, i / 3) - 1;
        if (cell != clamp(cell, ivec2(0), last)) continue;
        mean += texelFetch(cells, cell, 0) / 9.0;
        count += 1.0 / 9.0;
    }
    float coverage = max(mean.x, 1e-6), thinned = clamp(pow(MAX_COVERAGE / coverage, 1.25), THINNEST, 1.0);
    // Toward its end, a line fills only half as much of the window. The screen's border is no end.
    float tapered = max(smoothstep(0.35, 0.9, mean.y / (BESIDE_EDGE * lone_edge * count)), THINNEST);
    crowding = vec4(mean.x, mix(1.0, thinned, thinning) * mix(1.0, tapered, taper), mean.zw / coverage);
}
