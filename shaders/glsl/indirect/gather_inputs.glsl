// The constants and the images of `gather_paths.comp`. `gathered.glsl` says what the images hold.

layout(push_constant) uniform Push {
    // Relative to this view's eye, which a reflection has elsewhere.
    vec3 camera;
    // Cells are as large as if they were at least this far from it.
    float min_cell_distance;
    vec2 volume_range;
    // See `traced_fraction`.
    vec2 roughest;
    ivec2 phase;
    uint kind;
    float stride;
    uint frame;
    // One workgroup in this many follows long paths, to fill the cache. Whole groups do, so that no lane waits.
    uint training_period;
    // Beyond it, a path's first ray sees the environment.
    float reach;
    float sun_reach;
    // Negative if lamps cast no shadows.
    float lamp_radius;
};
layout(set = 2, binding = 6, rgba16f) uniform image2D light;
layout(set = 2, binding = 7, rgba16f) uniform writeonly image2D open;
layout(set = 2, binding = 8, rgba16f) uniform image2D shape;
layout(set = 2, binding = 9, rgba32ui) uniform writeonly uimage2D guides;
