// What fog scatters of the environment's light toward an eye that looks in that direction.
#include "lib/ibl.glsl"
#include "medium.glsl"

// The phase function's first harmonic is g, and a matte face's is 2/3.
vec3 sky_in_fog(vec3 direction) {
    return mix(environment_mean(), environment_diffuse(direction * sign(medium.anisotropy + 1e-9)), min(1.5 * abs(medium.anisotropy), 1.0));
}
