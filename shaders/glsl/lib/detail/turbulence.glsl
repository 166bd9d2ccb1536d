// Turbulence: a divergence-free flow field, for particles and heat haze.

// The flow of Arnold, Beltrami and Childress, with a wavelength of 1.
vec3 abc_flow(vec3 place) {
    vec3 angles = 6.2831853 * fract(place);
    return sin(angles.yzx) + cos(angles.zxy);
}

// A divergence-free velocity of magnitude about 1. Two flows at odd angles never repeat.
vec3 eddies(vec3 place) {
    const mat3 TURN = mat3(0.36, 0.48, -0.8, -0.8, 0.6, 0.0, 0.48, 0.64, 0.6);
    return 0.5 * abc_flow(place * TURN) * transpose(TURN) + 0.35 * abc_flow(1.93 * TURN * place) * TURN;
}
