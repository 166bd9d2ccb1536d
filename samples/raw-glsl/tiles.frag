#version 460
// A grid of tiles, each from a texture of its own.
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_samplerless_texture_functions : require

layout(set = 0, binding = 0) uniform texture2D emblems[];
layout(location = 0) in vec2 place;
layout(location = 0) out vec4 out_color;

const ivec2 GRID = ivec2(8, 4);

void main() {
    vec2 cell = place * 2.5 + GRID / 2, within = (fract(cell) - 0.5) * 1.125 + 0.5;
    out_color = vec4(0.0);
    if (cell != clamp(cell, vec2(0.0), GRID - 1e-3) || within != clamp(within, 0.0, 0.999)) return;
    // Neighboring pixels may want different textures. Without `nonuniformEXT`, some GPUs give them all the same one.
    int index = int(cell.y) * GRID.x + int(cell.x);
    out_color = texelFetch(emblems[nonuniformEXT(index)], ivec2(within * textureSize(emblems[nonuniformEXT(index)], 0)), 0);
}
