// What the lessons' shaders share.

layout(push_constant) uniform Push {
    // Corrects the aspect ratio: it scales to clip space from units in which the shorter side runs from -1 to 1.
    vec2 aspect_scale;
    uint step_number;
};

const float TURN = 6.2831853;

vec3 palette(uint number) { return number % 3 == 0 ? vec3(0.95, 0.22, 0.1) : number % 3 == 1 ? vec3(0.95, 0.65, 0.12) : vec3(0.08, 0.45, 0.7); }
