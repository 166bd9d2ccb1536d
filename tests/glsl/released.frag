#version 460
// Copies an image, as a shader of the first release might: by the old paths, with set 0 and ids 8 to 19 as its own.
#include "common/math.glsl"
#include "common/samplers.glsl"
#include "common/view.glsl"

layout(constant_id = 8) const uint ID_8 = 0;
layout(constant_id = 9) const uint ID_9 = 0;
layout(constant_id = 10) const uint ID_10 = 0;
layout(constant_id = 11) const uint ID_11 = 0;
layout(constant_id = 12) const uint ID_12 = 0;
layout(constant_id = 13) const uint ID_13 = 0;
layout(constant_id = 14) const uint ID_14 = 0;
layout(constant_id = 15) const uint ID_15 = 0;
layout(constant_id = 16) const uint ID_16 = 0;
layout(constant_id = 17) const uint ID_17 = 0;
layout(constant_id = 18) const uint ID_18 = 0;
layout(constant_id = 19) const uint ID_19 = 0;
layout(set = 0, binding = 0) uniform texture2D source;
layout(location = 0) out vec4 copied;

void main() {
    uint sum = ID_8 + ID_9 + ID_10 + ID_11 + ID_12 + ID_13 + ID_14 + ID_15 + ID_16 + ID_17 + ID_18 + ID_19;
    copied = textureLod(sampler2D(source, nearest_clamp), gl_FragCoord.xy / view.size, 0.0) * square(sum / 162.0);
}
