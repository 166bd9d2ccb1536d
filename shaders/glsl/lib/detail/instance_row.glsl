// One row of the table of instances.

const uint NO_INSTANCE = 0xffffffff;

struct Instance {
    // The rows of its transform.
    vec4 rows[3];
    uint material;
    uint flags;
    // The number of the last update in which it moved or changed shape.
    uint moved_in;
};
