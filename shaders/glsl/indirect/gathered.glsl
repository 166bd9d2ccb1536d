// What paths gather for one pixel in each square of `stride` pixels, as the denoiser's passes hand it on.
//
// The same directions also estimate the environment's light with nothing in the way. IBL knows that exactly, so
// it serves as a control variate: under an open sky the result is IBL's own, with no noise.
#include "gbuffer/packing.glsl"
#include "lib/samplers.glsl"
#include "lib/view.glsl"

// The kinds of path.
const uint GATHER_DIFFUSE = 0;
const uint GATHER_SPECULAR = 1;
const uint GATHER_VOLUME = 2;

struct Gathered {
    // Exposed radiance, and the luminance of the part that came straight from the environment.
    vec4 light;
    // The environment's exposed radiance with nothing in the way, and the standard error of `light`'s luminance.
    vec4 open;
    // For matte light, the gradient of its luminance by the normal. For glossy light, x is the lobe's blur in texels.
    // Then how many frames it stands for.
    vec4 shape;
};

// The surface that a texel stands for.
struct Guide {
    vec3 position, normal;
    // For matte light it is 1 on a toon surface, and 0 on others.
    float roughness;
    bool is_present;
};

#define READ_GATHERED(light, open, shape, texel) Gathered(texelFetch(light, texel, 0), texelFetch(open, texel, 0), texelFetch(shape, texel, 0))

const uvec4 NO_GUIDE = uvec4(0, 0, 0, ~0u);

uvec4 pack_guide(vec3 position, vec3 normal, float roughness) { return uvec4(floatBitsToUint(position), pack_normal(normal, roughness)); }

Guide read_guide(utexture2D guides, ivec2 texel) {
    uvec4 words = texelFetch(guides, texel, 0);
    return Guide(uintBitsToFloat(words.xyz), unpack_normal(words.w), unpack_extra(words.w), words.w != NO_GUIDE.w);
}

// `phase` says which pixel of its square a texel stands for.
ivec2 pixel_of_texel(ivec2 texel, float stride, ivec2 phase) { return min(ivec2(texel * stride + 0.5) + phase, ivec2(view.size) - 1); }

vec2 texel_of_pixel(vec2 pixel, float stride, ivec2 phase) { return (pixel - 0.5 - phase) / stride; }

// In world units.
float texel_width(vec3 position, float stride) { return 2.0 * stride * half_height_at(position) / view.size.y; }

// From 1 for a point in the surface's plane to 0 for one that is clearly off it.
float plane_weight(vec3 offset, vec3 normal, float tolerance) { return saturate(1.0 - abs(dot(offset, normal)) / (0.2 * length(offset) + tolerance)); }

// How much of IBL to use for a surface that sees this fraction of it. Indoors the little sky that is seen is
// unlike the whole, so none is.
float control_weight(float fraction) { return saturate(fraction) * smoothstep(0.1, 0.6, fraction); }
