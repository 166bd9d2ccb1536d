#version 460
// One mip level of water's wave texture, which packs the normal map and the DUDV map for a single read.
#include "lib/math.glsl"
#include "lib/samplers.glsl"
#include "waves_texel.glsl"

layout(constant_id = 0) const bool HAS_NORMAL_MAP = false;
layout(constant_id = 1) const bool HAS_DUDV_MAP = false;
layout(push_constant) uniform Push { float side; };
layout(set = 2, binding = 0) uniform texture2D normal_map;
layout(set = 2, binding = 1) uniform texture2D dudv_map;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 texel;

const int WAVE_COUNT = 112;
// In crests across the tile.
const float LONGEST = 2.0, SHORTEST = 56.0;
// Three deviations fill the range.
const float DEVIATION = 0.33;

// A sum of sines, each with a whole number of crests, so that it tiles. Every octave is about as steep as the
// next, as in Phillips's spectrum (Tessendorf, "Simulating Ocean Water", 2001). The long ones alone distort.
vec4 wind_waves() {
    vec4 sum = vec4(0.0);
    vec2 power = vec2(0.0);
    for (int i = 0; i < WAVE_COUNT; i++) {
        float heading = (fract(i * 0.618034) - 0.5) * 2.6, phase = fract(i * i * 0.754878);
        vec2 crests = round(vec2(sin(heading), cos(heading)) * LONGEST * pow(SHORTEST / LONGEST, pow(float(i) / WAVE_COUNT, 0.6)));
        float count = length(crests);
        vec2 weights = vec2(pow(count, -0.4), pow(count, -1.2));
        vec2 tilt = crests / count * cos(2.0 * PI * (dot(crests, uv) + phase)) * saturate(2.0 - 5.0 * count / side);
        sum += vec4(tilt * weights.x, tilt * weights.y);
        power += weights * weights / 4.0;
    }
    return sum * DEVIATION * inversesqrt(power.xxyy);
}

void main() {
    // Green is up in a map, and v runs down it.
    const vec2 GREEN_UP = vec2(1.0, -1.0);
    vec3 normal = texture(sampler2D(normal_map, linear_repeat), uv).xyz * 2.0 - 1.0;
    vec4 waves = HAS_NORMAL_MAP ? (normal.xy * GREEN_UP / max(normal.z, 0.1)).xyxy : wind_waves();
    if (HAS_DUDV_MAP) waves.zw = (texture(sampler2D(dudv_map, linear_repeat), uv).xy * 2.0 - 1.0) * GREEN_UP;
    texel = pack_waves(waves);
}
