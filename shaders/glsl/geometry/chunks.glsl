// Instances that share a mesh and a material are grouped into chunks. Each chunk is one indirect draw.

const uint CHUNK_SIZE = 64;
const uint NO_MEMBER = 0xffffffff;

struct Chunk {
    // The mesh's box.
    vec3 center;
    uint first_member;
    vec3 half_size;
    uint index_count;
    uint first_index;
    uint first_vertex;
};

struct DrawCommand {
    uint index_count;
    uint instance_count;
    uint first_index;
    uint first_vertex;
    uint first_instance;
};
