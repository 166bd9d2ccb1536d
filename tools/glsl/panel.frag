#version 460

layout(constant_id = 0) const bool TARGET_ENCODES = true;
layout(set = 2, binding = 0) uniform texture2D atlas;
layout(set = 2, binding = 1) uniform sampler linear_clamp;

layout(location = 0) in vec2 uv;
layout(location = 1) in vec4 color;

layout(location = 0) out vec4 painted;

// IEC 61966-2-1.
vec3 linear_from_srgb(vec3 encoded) {
    return mix(encoded / 12.92, pow((encoded + 0.055) / 1.055, vec3(2.4)), greaterThan(encoded, vec3(0.04045)));
}

void main() {
    // egui's colors are premultiplied sRGB.
    vec4 encoded = color * texture(sampler2D(atlas, linear_clamp), uv);
    painted = TARGET_ENCODES ? vec4(linear_from_srgb(encoded.rgb), encoded.a) : encoded;
}
