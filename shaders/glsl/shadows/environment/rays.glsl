// Environment shadows: the directions in which one frame samples the IBL.

const uint RAYS_IN_A_FRAME = 16;
// The maps count for less and less over this outer part of their radius.
const uint FADING_PERCENT = 10;

struct EnvironmentRay {
    // Across its shadow map and down it.
    vec3 across, down;
    vec3 to_light;
    // The part of the sphere that it stands for.
    float solid_angle;
    // Over the environment's mean luminance.
    vec3 radiance;
};
