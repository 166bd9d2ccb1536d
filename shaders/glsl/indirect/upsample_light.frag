#version 460
// Joint bilateral upsampling: brings denoised light to each pixel, from the texels that lie on its surface,
// and turns it to its own normal.
// Each result is exposed radiance, and in alpha the fraction of IBL that is to be added.
#include "gathered.glsl"
#include "lib/gbuffer.glsl"
#include "traced_lobes.glsl"

layout(constant_id = 0) const bool HAS_DIFFUSE = true;
layout(constant_id = 1) const bool HAS_SPECULAR = true;
layout(push_constant) uniform Push {
    vec2 roughest;
    ivec2 diffuse_phase, specular_phase;
    float diffuse_stride;
    float specular_stride;
};
layout(set = 2, binding = 0) uniform texture2D diffuse_light;
layout(set = 2, binding = 1) uniform texture2D diffuse_shape;
layout(set = 2, binding = 2) uniform utexture2D diffuse_guides;
layout(set = 2, binding = 3) uniform texture2D specular_light;
layout(set = 2, binding = 4) uniform utexture2D specular_guides;
layout(location = 0) out vec4 diffuse;
layout(location = 1) out vec4 specular;

const vec4 IBL_ALONE = vec4(0.0, 0.0, 0.0, 1.0);

// Where no texel lies on the surface, as on a thin leg, the most similar one must do.
float tap_weight(Guide guide, vec2 offset, vec3 position, vec3 normal, float tolerance) {
    vec2 bilinear = 1.02 - min(abs(offset), 1.0);
    float facing = square(square(saturate(dot(guide.normal, normal))));
    return guide.is_present ? bilinear.x * bilinear.y * (plane_weight(guide.position - position, normal, tolerance) + 1e-3) * (facing + 1e-2) : 0.0;
}

void main() {
    Surface surface = surface_at(ivec2(gl_FragCoord));
    diffuse = specular = IBL_ALONE;
    if (HAS_DIFFUSE) {
        vec2 place = texel_of_pixel(gl_FragCoord.xy, diffuse_stride, diffuse_phase);
        float tolerance = 0.5 * texel_width(surface.position, diffuse_stride), total = 1e-12;
        vec4 sum = IBL_ALONE * total;
        vec3 gradient = vec3(0.0), normal = vec3(0.0);
        for (int i = 0; i < 4; i++) {
            ivec2 texel = clamp(ivec2(floor(place)) + ivec2(i & 1, i >> 1), ivec2(0), textureSize(diffuse_guides, 0) - 1);
            Guide guide = read_guide(diffuse_guides, texel);
            float weight = tap_weight(guide, vec2(texel) - place, surface.position, surface.geometric_normal, tolerance);
            sum += texelFetch(diffuse_light, texel, 0) * weight;
            normal += guide.normal * weight;
            total += weight;
        }
        diffuse = specular = sum / total;
        if (surface.shading == SHADING_PBR) {
            gradient = textureLod(sampler2D(diffuse_shape, linear_clamp), (place + 0.5) / textureSize(diffuse_shape, 0), 0.0).xyz;
            vec3 lobe = normalize(mix(reflect(-toward_eye(surface.position), surface.normal), surface.normal, surface.roughness));
            normal /= total;
            // Light that lies along the surface is all that can tell one direction from another.
            gradient -= normal * dot(gradient, normal);
            diffuse.rgb *= clamp(1.0 + dot(gradient, surface.normal), 0.3, 1.7);
            specular.rgb *= clamp(1.0 + dot(gradient, lobe), 0.3, 1.7);
        }
    }

    float fraction = HAS_SPECULAR ? traced_fraction(surface, roughest) : 0.0;
    // A loop and not an `if`: a software driver skips a zero-trip loop, but runs a branch with its lanes masked.
    for (; fraction > 0.0; fraction = 0.0) {
        vec2 place = texel_of_pixel(gl_FragCoord.xy, specular_stride, specular_phase);
        float tolerance = 0.5 * texel_width(surface.position, specular_stride), total = 1e-5;
        vec4 sum = specular * total;
        for (int i = 0; i < 4; i++) {
            ivec2 texel = clamp(ivec2(floor(place)) + ivec2(i & 1, i >> 1), ivec2(0), textureSize(specular_guides, 0) - 1);
            float weight = tap_weight(read_guide(specular_guides, texel), vec2(texel) - place, surface.position, surface.normal, tolerance);
            sum += texelFetch(specular_light, texel, 0) * weight;
            total += weight;
        }
        specular = mix(specular, sum / total, fraction);
    }
}
