// Random directions, each from a pair of numbers between 0 and 1.
#include "lib/math.glsl"

// Any rotation whose last column is `normal`. Duff et al., "Building an Orthonormal Basis, Revisited", 2017.
mat3 frame_of(vec3 normal) {
    float side = normal.z >= 0.0 ? 1.0 : -1.0, a = -1.0 / (side + normal.z), b = normal.x * normal.y * a;
    return mat3(1.0 + side * square(normal.x) * a, side * b, -side * normal.x, b, side + square(normal.y) * a, -normal.y, normal);
}

vec2 sample_disc(vec2 random) { return sqrt(random.x) * vec2(cos(2.0 * PI * random.y), sin(2.0 * PI * random.y)); }

// Evenly over the sphere: `uv` runs round the vertical and down it.
vec3 sphere_point(vec2 uv) {
    float height = 1.0 - 2.0 * uv.y, radius = sqrt(max(1.0 - square(height), 0.0));
    return vec3(radius * cos(2.0 * PI * uv.x), height, radius * sin(2.0 * PI * uv.x));
}

// With a density of n·l over π.
vec3 sample_cosine(vec3 normal, vec2 random) { return frame_of(normal) * vec3(sample_disc(random), sqrt(1.0 - random.x)); }

// A GGX microfacet's normal, in proportion to how much of it `to_eye` sees. All three are in the surface's frame.
// Dupuy and Benyoub, "Sampling Visible GGX Normals with Spherical Caps", 2023.
vec3 sample_visible_normal(vec3 to_eye, vec2 alpha, vec2 random) {
    vec3 stretched = normalize(to_eye * vec3(alpha, 1.0));
    float z = mix(1.0, -stretched.z, random.x);
    vec3 on_cap = vec3(sample_disc(vec2(saturate(1.0 - z * z), random.y)), z);
    return normalize_or((on_cap + stretched) * vec3(alpha, 1.0), vec3(0.0, 0.0, 1.0));
}
