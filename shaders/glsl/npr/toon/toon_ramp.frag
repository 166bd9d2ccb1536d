#version 460
// Integrates toon bands, or a ramp texture, into one row of the ramps' summed-area table.
#include "lib/srgb.glsl"
#include "toon_steps.glsl"

layout(push_constant) uniform Push {
    uint has_texture;
    uint is_encoded;
};
layout(set = 2, binding = 0) uniform RampBands { Bands bands; } source;
layout(set = 2, binding = 1) uniform texture2D ramp_texture;
layout(location = 0) out vec4 integral;

void main() {
    float n_dot_l = floor(gl_FragCoord.x) / (RAMP_CELLS / 2) - 1.0;
    vec3 sum = vec3(0.0);
    for (uint i = 0; i < source.bands.count; i++) {
        sum += source.bands.steps[i].y * max(n_dot_l - max(source.bands.steps[i].x, -1.0), 0.0);
    }
    ivec2 size = textureSize(ramp_texture, 0) * int(has_texture);
    for (int x = 0; x < size.x; x++) {
        vec3 level = texelFetch(ramp_texture, ivec2(x, size.y / 2), 0).rgb;
        // The texture spans 0 to 1, and its first column also serves what faces away.
        float start = x == 0 ? -1.0 : float(x) / size.x, end = float(x + 1) / size.x;
        sum += storable(is_encoded != 0 ? from_srgb(level) : level) * (clamp(n_dot_l, start, end) - start);
    }
    integral = vec4(sum, 0.0);
}
