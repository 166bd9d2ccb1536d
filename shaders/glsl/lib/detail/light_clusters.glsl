// Clustered light culling: the frustum is cut into cells, and each lists the lamps that touch it.
//
// Lamps come in groups of 32 neighbors. A cell's first entry holds its count of entries and how many of the last
// groups found no room; those count in full, so no lamp is ever dropped. Every other entry is a group and a mask
// of its lamps. Zeros must mean an empty cell: lavapipe 22 reads them in lanes that cover no pixel.

const uint CLUSTERS_DEEP = 24;
const uint LAMP_GROUP_SIZE = 32;
// Neighboring groups, which one test can pass over.
const uint GROUPS_PER_SUPERGROUP = 8;

struct Lamp {
    vec3 position;
    // 0 for an infinite range.
    float inverse_range;
    vec3 intensity;
    float cone_scale;
    vec3 direction;
    float cone_offset;
    uint is_directional;
    uint casts_shadows;
    uint layers;
};

struct ClusterGrid {
    uvec2 tiles;
    vec2 tiles_per_pixel;
    // Depth slices are exponential. The first starts at the eye.
    float first_depth;
    float slices_per_octave;
    uint entries_per_cell;
    uint lamp_count;
};

uint group_count(ClusterGrid grid) { return (grid.lamp_count + LAMP_GROUP_SIZE - 1) / LAMP_GROUP_SIZE; }

uint first_entry(ClusterGrid grid, uvec3 cell) {
    return ((cell.z * grid.tiles.y + cell.y) * grid.tiles.x + cell.x) * grid.entries_per_cell;
}

float slice_end(ClusterGrid grid, float slice) { return grid.first_depth * exp2(slice / grid.slices_per_octave); }

uint slice_at(ClusterGrid grid, float depth) {
    return uint(clamp(ceil(log2(max(depth / grid.first_depth, 1e-9)) * grid.slices_per_octave), 0.0, CLUSTERS_DEEP - 1.0));
}
