#version 460
// Copies a picture into a wider target.
#extension GL_EXT_samplerless_texture_functions : require

layout(set = 2, binding = 0) uniform texture2D source;
layout(push_constant) uniform Inset { uint left; };

layout(location = 0) out vec4 out_color;

void main() {
    ivec2 texel = ivec2(gl_FragCoord.xy) - ivec2(left, 0);
    out_color = texel.x >= 0 && texel.x < textureSize(source, 0).x ? texelFetch(source, texel, 0) : vec4(0.0);
}
