#version 460
// Puts a view's finished picture in its viewport.
#include "lib/samplers.glsl"

// Then it is blended over what is there.
layout(constant_id = 0) const bool IS_OVERLAY = false;
layout(push_constant) uniform Push { ivec2 corner; };
layout(set = 2, binding = 0) uniform texture2D picture;
layout(location = 0) out vec4 placed;

void main() {
    placed = texelFetch(picture, ivec2(gl_FragCoord) - corner, 0);
    if (IS_OVERLAY) placed.rgb *= placed.a;
}
