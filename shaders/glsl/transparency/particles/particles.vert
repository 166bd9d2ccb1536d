#version 460
// Particle billboards: one triangle around each sprite's disc.
#include "sprite.glsl"

layout(constant_id = 0) const bool IS_SORTED = false;
layout(constant_id = 1) const bool HAS_FORM = false;
layout(set = 2, binding = 0) readonly buffer Sprites { Sprite sprites[]; };
layout(set = 2, binding = 1) readonly buffer Order { uvec2 order[]; };
layout(location = 0) out vec2 place;
layout(location = 1) flat out vec4 color;
layout(location = 2) flat out vec4 hardness_reactive_ragged;
layout(location = 3) flat out vec3 direct;
layout(location = 4) flat out vec4 to_light_and_shading;

void main() {
    uint index = gl_VertexIndex / 3, corner = gl_VertexIndex % 3;
    Sprite sprite = sprites[IS_SORTED ? order[index].y : index];
    place = corner == 0 ? vec2(0.0, 2.0) : vec2(corner == 1 ? -sqrt(3.0) : sqrt(3.0), -1.0);
    gl_Position = vec4(sprite.center.xy + mat2(sprite.axes) * place, sprite.center.z, 1.0);
    if (sprite.axes == vec4(0.0)) gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
    color = sprite.color;
    hardness_reactive_ragged = vec4(sprite.hardness, sprite.reactive, HAS_FORM ? sprite.ragged : vec2(0.0));
    direct = HAS_FORM ? sprite.direct : vec3(0.0);
    to_light_and_shading = HAS_FORM ? vec4(sprite.to_light, sprite.shading) : vec4(0.0);
}
