// A particle as one view sees it: a disc that faces the eye, lit and fogged.

const uint PARTICLE_LIT = 0;
const uint PARTICLE_TOON = 1;
const uint PARTICLE_GLOWING = 2;

struct Sprite {
    // In clip space, its long half axis and its short one. They are 0 if it is culled.
    vec4 axes;
    // The exposed radiance that is the same all over it, and its opacity.
    vec4 color;
    vec3 center;
    // One over the change of stored depth across which it fades into a surface.
    float hardness;
    // What the lights add where it faces them.
    vec3 direct;
    // How far it has moved since the last frame, as a fraction of its size, up to 1.
    float reactive;
    // Along its own axes, and toward the eye.
    vec3 to_light;
    uint shading;
    // How much its outline is stirred, and which eddies do it.
    vec2 ragged;
};
