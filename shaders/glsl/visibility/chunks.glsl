// GPU-driven drawing: instances with the same mesh and material form chunks, each with an indirect draw per LOD.

const uint CHUNK_SIZE = 64;
const uint NO_MEMBER = 0xffffffff;
const uint MAX_LEVELS = 4;

struct Chunk {
    // The mesh's box.
    vec3 center;
    uint first_member;
    vec3 half_size;
    uint level_count;
    // The coarser levels' indices and the whole mesh's, and how far each level deviates.
    uvec3 coarse_first_index;
    uint first_index;
    uvec3 coarse_index_count;
    uint index_count;
    vec3 coarse_error;
    uint first_vertex;
    uint first_draw;
    uint has_area;
};

// The box around a chunk's members, and a bit for each place that holds one.
struct ChunkBounds {
    vec4 low;
    vec4 high;
    uvec2 present;
};

struct DrawCommand {
    uint index_count;
    uint instance_count;
    uint first_index;
    uint first_vertex;
    uint first_instance;
};
