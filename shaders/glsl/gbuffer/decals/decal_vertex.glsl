// Draws the rectangle round a decal's box.
#include "decal_row.glsl"

layout(location = 0) flat out uint v_decal;

void main() {
    const uint IS_RIGHT = 0x32, IS_LOW = 0x2c;
    vec4 rect = decals[gl_InstanceIndex].rect;
    gl_Position = vec4(mix(rect.xy, rect.zw, bvec2(uvec2(IS_RIGHT, IS_LOW) >> gl_VertexIndex & 1)) * 2.0 - 1.0, 0.0, 1.0);
    v_decal = gl_InstanceIndex;
}
