// Water's parameters, its Fresnel term and the light on it.
#include "lib/brdf.glsl"
#include "lib/ibl.glsl"
#include "lib/lights.glsl"

const float WATER_IOR = 1.333;

layout(set = 2, binding = 1) uniform Water {
    // From a position to the waves' u and v, for each of two layers.
    vec4 wave_axes[4];
    vec4 ink;
    vec3 color;
    float waves;
    // The base 2 logarithm of the fraction of light that is left after a depth of `clarity`.
    vec3 log_tint;
    float clarity;
    // In world units, these four.
    float wave_size;
    float distortion;
    float foam;
    float shore;
    float reflectance;
    float glitter;
    float bands;
} water;

// The cosine of the bent ray, by Snell's law; 0 where all light is reflected. `ratio` is the near index over the far.
float refracted_cosine(float cosine, float ratio) { return sqrt(max(1.0 - square(ratio) * (1.0 - square(cosine)), 0.0)); }

// Fresnel's equations for unpolarized light. Schlick's fit is a fifth off for water, and fails from below.
float water_fresnel(float cosine, float ratio) {
    float bent = refracted_cosine(cosine, ratio);
    vec2 near = vec2(ratio * cosine, cosine), far = vec2(bent, ratio * bent);
    vec2 amplitudes = (near - far) / max(near + far, 1e-6);
    return 0.5 * dot(amplitudes, amplitudes);
}

// The radiance of a white matte face that lies on open water.
vec3 daylight(vec3 up) { return environment_diffuse(up) + (HAS_SUN ? sun.illuminance * saturate(dot(up, sun.to_light)) / PI : vec3(0.0)); }
