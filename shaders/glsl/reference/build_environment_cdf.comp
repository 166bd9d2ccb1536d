#version 460
// Fills the table of `environment_cdf.glsl`: first each row, and in a second pass the rows' sums.
#include "environment_cdf.glsl"
#include "lib/math.glsl"
#include "lib/samplers.glsl"

layout(local_size_x = 64) in;
layout(constant_id = 0) const bool SUMS_ROWS = false;
layout(set = 2, binding = 0) uniform texture2D panorama;
layout(set = 2, binding = 1) buffer Cdf { float cdf[]; };

void main() {
    uint row = gl_GlobalInvocationID.x;
    float sum = 0.0;
    if (SUMS_ROWS) {
        for (uint above = 0; above <= row; above++) sum += cdf[(above + 1) * CDF_COLUMNS - 1];
        cdf[CDF_FIRST_ROW_SUM + row] = sum;
        return;
    }
    // A mip level whose texels are the cells misses no sun.
    float v = (row + 0.5) / CDF_ROWS, level = max(log2(float(textureSize(panorama, 0).x) / CDF_COLUMNS), 0.0);
    for (uint column = 0; column < CDF_COLUMNS; column++) {
        vec3 radiance = textureLod(sampler2D(panorama, linear_clamp), vec2((column + 0.5) / CDF_COLUMNS, v), level).rgb;
        sum += luminance(storable(radiance)) * sin(PI * v);
        cdf[row * CDF_COLUMNS + column] = sum;
    }
}
