#version 460
// Sprite DoF: divides the composited bokeh discs by their weight.
#include "lib/samplers.glsl"

layout(constant_id = 0) const bool IS_TRANSPARENT = false;
layout(set = 2, binding = 0) uniform texture2D light;
layout(set = 2, binding = 1) uniform texture2D coverage;
layout(location = 0) out vec4 radiance;

void main() {
    radiance = texelFetch(light, ivec2(gl_FragCoord), 0);
    float weight = max(radiance.a, 1e-9);
    if (IS_TRANSPARENT) radiance.a = texelFetch(coverage, ivec2(gl_FragCoord), 0).x;
    radiance /= weight;
}
