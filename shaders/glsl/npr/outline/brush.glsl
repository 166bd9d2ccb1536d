// The hand behind a brush line: noise in the object's own space, whose wavelength on the screen stays the same.
// Bénard et al., "Dynamic Solid Textures for Real-Time Coherent Stylization", 2009.
#include "lib/detail/hash.glsl"
#include "lib/scene.glsl"

// In line widths.
const float BRUSH_WAVELENGTH = 14.0;

// Three channels of value noise, from -1 to 1.
vec3 solid_noise(vec3 point, uint seed) {
    uvec3 cell = uvec3(ivec3(floor(point)));
    vec3 ease = smoothstep(0.0, 1.0, fract(point)), sum = vec3(0.0);
    for (uint i = 0; i < 8; i++) {
        uvec3 corner = uvec3(i, i >> 1, i >> 2) & 1, at = (cell + corner) * uvec3(1, 0x9e3779b1u, 0x85ebca6bu);
        uint bits = pcg_hash(at.x + at.y + at.z + seed);
        vec3 weights = mix(1.0 - ease, ease, bvec3(corner));
        sum += weights.x * weights.y * weights.z * vec3(ivec3(uvec3(bits, bits >> 10, bits >> 20) & 1023));
    }
    return sum / 511.5 - 1.0;
}

// The pressure, and the wobble across and down the screen. `drawing` changes when the lines boil.
vec3 brush_noise(vec3 position, uint instance, float width, uint drawing) {
    float wavelength = BRUSH_WAVELENGTH * width * 2.0 * half_height_at(position) / view.size.y;
    vec3 point = position + view.eye;
    if (instance < instances.length()) {
        mat4x3 transform = instance_transform(instance);
        vec3 scales = vec3(length(transform[0]), length(transform[1]), length(transform[2]));
        point = (position - transform[3]) * mat3(transform) / max(scales * largest(scales), 1e-30);
        wavelength /= largest(scales);
    }
    float level = log2(max(wavelength, 1e-30)), octave = floor(level);
    vec2 weights = normalize(vec2(1.0 - fract(level), fract(level)));
    uint seed = drawing << 8 | uint(octave + 128.0);
    return weights.x * solid_noise(point * exp2(-octave), pcg_hash(seed)) + weights.y * solid_noise(point * exp2(-octave - 1.0), pcg_hash(seed + 1));
}
