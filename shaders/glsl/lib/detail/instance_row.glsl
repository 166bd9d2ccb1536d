// One row of the table of instances.

const uint NO_INSTANCE = 0xffffffff;

const uint INSTANCE_CASTS_SHADOWS = 1u << 0;
// Without it, it only casts shadows.
const uint INSTANCE_SEEN = 1u << 1;
const uint INSTANCE_BILLBOARD = 1u << 2;
const uint INSTANCE_UPRIGHT = 1u << 3;
const uint INSTANCE_INKED = 1u << 4;
const uint INSTANCE_HIGHLIGHTED = 1u << 5;
// Its last move was a jump, which has no velocity.
const uint INSTANCE_TELEPORTED = 1u << 6;
// The flags above this bit are its row among the appearances.
const uint APPEARANCE_SHIFT = 8;

struct Instance {
    // The rows of its transform.
    vec4 rows[3];
    uint material;
    uint flags;
    // The number of the last update in which it moved or changed shape.
    uint moved_in;
    uint layers;
};

// For bounds. A billboard may be turned any way, and its box is a cube about its origin.
mat3 bounding_linear(Instance instance) {
    mat3 linear = transpose(mat3(instance.rows[0].xyz, instance.rows[1].xyz, instance.rows[2].xyz));
    if ((instance.flags & INSTANCE_BILLBOARD) == 0) return linear;
    return mat3(sqrt(max(dot(linear[0], linear[0]), max(dot(linear[1], linear[1]), dot(linear[2], linear[2])))));
}
