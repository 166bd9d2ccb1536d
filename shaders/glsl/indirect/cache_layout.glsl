// The irradiance cache's cells, and what it learns about which lights are occluded.

const uint CACHE_CELLS = 1u << 16;
// Sums are in 64-bit fixed point, since a sum of integers does not depend on its order.
const float CACHE_FIXED_ONE = 16777216.0;
// Lights share this many records.
const uint LIGHT_RECORDS = 256;

// Paths only read the first four members and only add to the rest, which `resolve_cache.comp` then folds in.
struct CacheCell {
    // The exposed radiance of a white matte surface there, without the light that shadow rays find.
    vec3 light;
    // How many samples that stands for.
    float weight;
    // 0 in a free cell.
    uint key;
    uint frames_unused;
    // The largest key that asked for this cell while it was free.
    uint claim;
    uint count;
    uint low[3];
    uint high[3];
};

struct LightRecord {
    // Recent shadow rays, and those of them that reached the light.
    vec2 totals;
    uint tried, seen;
};
