#version 460
// Watercolor. As in Bousseau et al., "Interactive Watercolor Rendering with Temporal Coherence and Abstraction", 2006,
// each effect changes the density of the pigment. Here Beer's law then gives its color over the paper.
#extension GL_EXT_control_flow_attributes : require
#include "canvas.glsl"

layout(set = 2, binding = 4) uniform Washing {
    // As `shown` gives it.
    vec3 paper;
    float dilution;
    float edges;
    float granulation;
    float turbulence;
    float bleeding;
    float highlights;
    float grain_size;
} wash;
// See `wash_noise.frag`.
layout(set = 2, binding = 5) uniform texture2D noise_tile;

// Two octaves along each surface coordinate, blended so that the grain keeps its size and contrast on the screen.
// Bénard et al., "Dynamic Solid Textures for Real-Time Coherent Stylization", 2009.
vec4 noise_in(SurfaceCoords coords) {
    vec2 slopes = vec2(coords_slope(coords, vec2(1.0, 0.0)), coords_slope(coords, vec2(0.0, 1.0)));
    vec2 levels = log2(slopes * wash.grain_size * textureSize(noise_tile, 0));
    vec4 sum = vec4(0.0);
    float squares = 0.0;
    [[unroll]] for (int i = 0; i < 4; i++) {
        vec2 octaves = floor(levels) + vec2(i & 1, i >> 1), weights = 1.0 - abs(levels - octaves);
        vec2 place = fract(coords.place * exp2(-octaves)) + fract(mat2(0.618, 0.382, 0.245, 0.755) * octaves);
        sum += weights.x * weights.y * textureLod(sampler2D(noise_tile, linear_repeat), place, 0.0);
        squares += square(weights.x * weights.y);
    }
    return sum * inversesqrt(squares);
}

// The pigment's absorbance, that many pixels away. No wash is black.
vec3 pigment_at(vec2 offset) {
    const float DEEPEST = 0.1;
    vec4 there = textureLod(sampler2D(picture, linear_clamp), uv + offset * unit, 0.0);
    // A transparent background has no color, so this pixel's own stands in.
    return -log(mix(vec3(DEEPEST), vec3(1.0), shown(there + radiance * (1.0 - saturate(there.a)))));
}

void main() {
    radiance = texelFetch(picture, ivec2(gl_FragCoord), 0);
    ivec2 pixel = surface_pixel();
    uint id = id_under(pixel);
    if (!is_covered(id)) return;
    vec4 noise = noise_in(coords_at(pixel, id));
    float turbulence = noise.x, grain = noise.y;

    // Where the paper is wet the pigment runs into its neighbors. Where it is dry it gathers at its edge.
    float wetness = smoothstep(0.2, 1.2, -turbulence) * saturate(wash.bleeding);
    vec2 flow = noise.zw * wash.grain_size * (0.55 + 1.2 * wetness);
    vec3 own = pigment_at(flow), around = own;
    float edge = 0.0;
    const int TAPS = 6;
    [[unroll]] for (int i = 0; i < TAPS; i++) {
        float angle = 2.0 * PI * i / TAPS + 0.3, radius = wash.grain_size * (i % 2 == 0 ? 1.2 : 2.0) * (1.0 + 1.5 * wetness * max(wash.bleeding, 1.0));
        vec3 other = pigment_at(flow + radius * vec2(cos(angle), sin(angle)));
        around += other;
        edge += saturate(largest(own - other) / (0.08 + 0.25 * largest(own))) / TAPS;
    }
    vec3 pigment = mix(own, around / (TAPS + 1), wetness);

    // A second coat, which has dried with a tide line.
    float coat = turbulence - 0.55 + 0.06 * grain, tide = smoothstep(0.0, 0.06, coat) * (0.1 + 0.16 * exp2(-6.0 * max(coat, 0.0)));
    float density = 1.0 + wash.turbulence * (0.14 * turbulence + tide) / max(largest(pigment) * 0.7, 1.0) + wash.granulation * 0.075 * grain + wash.edges * 1.3 * edge * (1.0 - wetness);
    // Thinning takes the grey out of a color before it takes the hue.
    float grey = min(pigment.r, min(pigment.g, pigment.b));
    vec3 hue = pigment - grey;
    // A grey is mixed from a blue and an earth, which part as they dry.
    vec3 parted = 1.0 + (vec3(0.02, 0.02, -0.06) + vec3(0.07, 0.01, -0.09) * wash.turbulence * clamp(turbulence, -1.5, 1.5)) / max(2.0 * grey, 1.0);
    pigment = hue * mix(1.25, 0.8, wash.dilution) * (1.0 + 0.5 * exp2(-4.0 * largest(hue))) + grey * (1.0 - wash.dilution) * parted;
    // A daylit sky is a thin wash.
    if (depth_at(pixel) == 0.0) pigment *= mix(0.6, 1.0, smoothstep(0.8, 2.0, grey));
    // A dry brush skips the paper's peaks where the wash is palest.
    float bare = wash.highlights * 0.09 * (1.0 - 0.35 * grain - 0.3 * turbulence);
    pigment *= max(density, 0.0) * smoothstep(bare - 0.02, bare + 0.02, largest(pigment));
    radiance = as_radiance(wash.paper * exp(-pigment) * (1.0 - 0.008 * wash.granulation * grain), radiance.a);
}
