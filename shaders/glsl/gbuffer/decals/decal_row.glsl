// The decals that a view draws, in order.

struct ProjectedDecal {
    // The rows of the transform to its cube, from positions relative to the eye.
    vec4 cube_from_world[3];
    // The corners of the part of the screen that it may cover, in uv.
    vec4 rect;
    vec4 tint;
    // Its own +Z, and the cosine from that at which it has faded out.
    vec3 facing;
    float min_cosine;
    uint material, layers;
    // The only one that it shows on, or NO_INSTANCE.
    uint instance;
};

layout(set = 2, binding = 0) readonly buffer Decals { ProjectedDecal decals[]; };
