// The IBL environment's mean radiance and dominant light.

struct EnvironmentSummary {
    vec3 mean;
    vec3 to_brightest;
    // How much more illuminance a face gets when turned that way than from the mean alone.
    vec3 key;
};
