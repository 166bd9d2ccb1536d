// GPU-driven drawing: instances with the same mesh and material form chunks, each with an indirect draw per LOD,
// or per cluster of a dense mesh.

const uint CHUNK_SIZE = 64;
const uint NO_MEMBER = 0xffffffff;
const uint NO_CLUSTER = 0xffffffff;
const uint MAX_LEVELS = 4;
// The most draws that one workgroup compacts.
const uint SEGMENT_DRAWS = 1024;

// The levels of detail past the first: their indices, and how far each deviates.
struct CoarseLevels {
    uvec3 first_index;
    uvec3 index_count;
    vec3 error;
};

struct Chunk {
    // The mesh's box.
    vec3 center;
    // One past the last of its places that holds a member.
    uint width;
    vec3 half_size;
    uint level_count;
    // For cameras, and for shadow maps.
    CoarseLevels coarse[2];
    uint first_index;
    uint index_count;
    uint first_vertex;
    uint has_area;
    uint is_single_sided;
};

// A patch of a dense mesh at one level of its hierarchy.
struct Cluster {
    vec3 center;
    uint first_index;
    vec3 half_size;
    uint index_count;
    // The mean of its normals, and the sine of their spread; 1 if they face every way.
    vec4 cone;
    // The sphere and the error of the group that it was simplified from, and of the one that was simplified from it.
    vec4 sphere, parent_sphere;
    float error, parent_error;
    // How many times it has been simplified.
    uint level;
};

// A chunk, or one cluster of it. Parts are in the order of their draws.
struct DrawPart {
    uint chunk;
    uint cluster;
    uint first_draw;
    // Its row in occlusion culling's history.
    uint history;
};

// What one workgroup culls. Each of its lanes takes one member of one part.
struct CullTile {
    // A bit for each lane at which a part starts.
    uvec2 starts;
    uint first_part;
    uint lane_count;
};

// All that culling reads of a chunk, in one row, since some devices give a shader only eight buffers.
struct BoundedChunk {
    // The box around its members.
    vec4 low;
    vec4 high;
    Chunk chunk;
    uint members[CHUNK_SIZE];
};

struct DrawCommand {
    uint index_count;
    uint instance_count;
    uint first_index;
    uint first_vertex;
    uint first_instance;
};
