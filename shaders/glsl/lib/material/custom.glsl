// What a user's own functions are given: `Custom` in Rust.

struct Custom {
    vec4 parameters[4];
    // Those of the instance being drawn.
    vec4 instance_parameters;
    // The frame's time, or 0 if the material is not animated.
    float seconds;
};
