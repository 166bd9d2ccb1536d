// Shows any image of the graph. Whoever includes this defines `texel`.
#include "lib/srgb.glsl"

const uint PREVIEW_LINEAR = 0;
const uint PREVIEW_AS_STORED = 1;
const uint PREVIEW_RADIANCE = 2;
const uint PREVIEW_STRETCHED = 3;

layout(push_constant) uniform Preview {
    uint curve;
    uint is_grey;
};

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 shown;

vec3 texel(vec2 place);

// Spreads the values that a grid of probes finds over the whole range. Zero means empty, and stays black.
vec3 stretched(vec3 value) {
    const int PROBES = 8;
    float low = 1e30, high = -1e30;
    for (int i = 0; i < PROBES * PROBES; i++) {
        vec3 probe = texel((vec2(i % PROBES, i / PROBES) + 0.5) / PROBES);
        for (int channel = 0; channel < 3; channel++) {
            if (probe[channel] == 0.0) continue;
            low = min(low, probe[channel]);
            high = max(high, probe[channel]);
        }
    }
    vec3 spread = high > low ? mix(vec3(0.15), vec3(1.0), clamp((value - low) / (high - low), 0.0, 1.0)) : vec3(1.0);
    return spread * vec3(notEqual(value, vec3(0.0)));
}

void main() {
    vec3 value = texel(uv);
    if (curve == PREVIEW_RADIANCE) value = max(value, 0.0) / (1.0 + max(value, 0.0));
    if (curve == PREVIEW_STRETCHED) value = stretched(value);
    if (curve == PREVIEW_STRETCHED || curve == PREVIEW_AS_STORED) value = from_srgb(clamp(value, 0.0, 1.0));
    shown = vec4(is_grey != 0 ? value.rrr : value, 1.0);
}
