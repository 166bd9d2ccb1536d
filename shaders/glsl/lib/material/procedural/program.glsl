// A procedural material's nodes, in the order in which they run.

const uint PROGRAM_STEPS = 96;
const uint PROGRAM_STOPS = 256;
const uint PROGRAM_REGISTERS = 12;

const uint STEP_NOISE = 0;
const uint STEP_CELLS = 1;
const uint STEP_GRADIENT = 2;
const uint STEP_BRICKS = 3;
const uint STEP_RAMP = 4;
const uint STEP_SUM = 5;
const uint STEP_MIX = 6;

const uint SPACE_OBJECT = 0;
const uint SPACE_WORLD = 1;
const uint SPACE_UV = 2;

struct ProgramStep {
    // From the lowest byte: the STEP_*, its kind, the count of its loop, and its seed or first stop.
    uint operation;
    // The registers of three inputs and of the result. An input past the last is the constant in its row.
    uint registers;
    vec4 numbers;
    // For a pattern, its transform; it has one input, which moves it along `warp`.
    vec4 rows[3];
    vec4 warp;
};

layout(set = 3, binding = 2) uniform ProceduralProgram {
    // Places the whole pattern.
    vec4 rows[3];
    uint space;
    uint step_count;
    // What is left after the last step. The outputs' registers, a byte each, or else their constants.
    uint color_and_height;
    uint finish_registers;
    vec4 color;
    // Roughness, metallic, occlusion, and the depth that a height of 1 stands for.
    vec4 finish;
    ProgramStep steps[PROGRAM_STEPS];
    // A number or a color, and in w its place on the ramp.
    vec4 stops[PROGRAM_STOPS];
} program;
