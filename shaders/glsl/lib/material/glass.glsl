// Glass as shadows and real-time rays see it.
#include "lib/brdf.glsl"
#include "table.glsl"

// The fraction of light that one face reflects.
float glass_reflectance(Layers layers, float cosine) {
    return layers.ior == 1.0 ? 0.0 : layers.specular * mix(f0_of_ior(layers.ior), 1.0, dielectric_weight(cosine));
}
