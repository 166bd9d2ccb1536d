// The software BVH: binary trees over the instances and over each mesh's triangles, all in one array of nodes.

// A reference is a node's index or, with this bit, a leaf: an instance, or a run of triangles.
const uint BVH_LEAF = 1u << 31;
// A run's length, less one, lies above its first triangle.
const uint BVH_COUNT_SHIFT = 29;
const uint BVH_MAX_LEAF_SIZE = 4;
// No reference at all, which also ends a walk.
const uint BVH_NONE = 0xffffffff;
// The builder keeps each of the two trees this shallow, so that a word has a bit for each level.
const uint BVH_MAX_DEPTH = 30;

// A node holds its two children's boxes, so that one read decides both.
struct BvhChild {
    vec3 low;
    uint reference;
    vec3 high;
    // The node above its own, times two, plus the side of that node which its own is.
    uint parent;
};

struct BvhNode { BvhChild children[2]; };

// Its corners, in the mesh's space.
struct BvhTriangle {
    vec3 a;
    // Its place among the mesh's triangles.
    uint index;
    vec3 b;
    vec3 c;
};

uint first_triangle(uint leaf) { return leaf & (1u << BVH_COUNT_SHIFT) - 1; }

uint triangle_count(uint leaf) { return (leaf >> BVH_COUNT_SHIFT & BVH_MAX_LEAF_SIZE - 1) + 1; }
