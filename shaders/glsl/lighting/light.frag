#version 460
// Lights the G-buffer.
#include "common/gbuffer_read.glsl"
#include "shade.glsl"

layout(location = 0) out vec4 radiance;

void main() { radiance = vec4(storable(shade(surface_at(ivec2(gl_FragCoord)), gl_FragCoord.xy) * view.exposure), 1.0); }
