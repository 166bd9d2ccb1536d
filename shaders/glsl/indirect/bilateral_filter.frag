#version 460
// Bilateral filter for SSAO: a 3x3 blur or a bilinear upsample that does not cross depth edges.
#include "lib/gbuffer.glsl"
#include "lib/math.glsl"

layout(constant_id = 0) const bool UPSAMPLES = false;
// A texel of the source stands for one pixel in this many, along each axis.
layout(push_constant) uniform Push { int stride; };
layout(set = 2, binding = 0) uniform texture2D source;
layout(location = 0) out vec4 smoothed;

// How far a neighbor may lie from the tangent plane, in texels of the source.
const float TOLERANCE = 2.0;
const int WIDTH = UPSAMPLES ? 2 : 3;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord) * (UPSAMPLES ? 1 : stride), last = textureSize(source, 0) - 1;
    smoothed = vec4(0.0);
    if (depth_at(pixel) == 0.0) return;
    vec3 position = position_at(pixel), normal = geometric_normal_at(pixel);
    vec3 to_tolerances = normal * view.size.y / (TOLERANCE * stride * 2.0 * half_height_at(position));
    vec2 place = vec2(pixel) / stride;
    float total = 0.0;
    for (int i = 0; i < WIDTH * WIDTH; i++) {
        ivec2 texel = clamp(ivec2(place) + ivec2(i % WIDTH, i / WIDTH) - (UPSAMPLES ? 0 : 1), ivec2(0), last);
        vec2 bilinear = UPSAMPLES ? 1.01 - abs(vec2(texel) - place) : vec2(1.0);
        vec3 neighbor = position_at((vec2(texel * stride) + 0.5) / view.size, max(depth_at(texel * stride), 1e-12));
        float weight = bilinear.x * bilinear.y * max(1.0 - abs(dot(neighbor - position, to_tolerances)), 1e-3);
        smoothed += texelFetch(source, texel, 0) * weight;
        total += weight;
    }
    smoothed /= total;
}
