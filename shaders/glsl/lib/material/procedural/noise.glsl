// Band-limited noise: octaves finer than a pixel fade out. Norton, Rockwood and Skolmoski, "Clamping", 1982.
#extension GL_EXT_control_flow_attributes : require
#include "number.glsl"

const uint CELLS_DISTANCE = 0;
const uint CELLS_EDGE = 1;
const uint CELLS_RANDOM = 2;

// The standard deviation of a noise node, whose mean is a half.
const float NOISE_SPREAD = 0.15;
// An octave fades out between these footprints, in cells. Its waves are about 0.9 cells long.
const vec2 FADING = vec2(0.25, 0.75);
const float UNIFORM_VARIANCE = 1.0 / 12.0;

// Three numbers from 0 to 1 for a cell: large odd multipliers, then two rounds of xorshift and multiply.
vec3 random_at(ivec3 cell, uint seed) {
    uint bits = uint(cell.x) * 0x8da6b343u + uint(cell.y) * 0xd8163841u + uint(cell.z) * 0xcb1ab31fu + seed * 0x9e3779b1u;
    bits = (bits ^ bits >> 16) * 0x7feb352du;
    bits = (bits ^ bits >> 15) * 0x846ca68bu;
    return vec3(ivec3(uvec3(bits >> 2, bits >> 12, bits >> 22) & 1023u)) / 1023.0;
}

vec4 simplex_corner(vec3 cell, vec3 offset, vec3 corner, uint seed) {
    offset += dot(corner, vec3(1.0 / 6.0)) - corner;
    vec3 gradient = random_at(ivec3(cell + corner), seed) * 2.0 - 1.0;
    float radius = max(0.5 - dot(offset, offset), 0.0), incline = dot(gradient, offset);
    return square(radius) * vec4(radius * gradient - 6.0 * incline * offset, radius * incline);
}

// Simplex noise of variance 1 in w, and its gradient. Perlin, "Noise hardware", 2001.
vec4 simplex(vec3 point, uint seed) {
    const float TO_UNIT_VARIANCE = 103.7;
    vec3 cell = floor(point + dot(point, vec3(1.0 / 3.0))), offset = point - cell + dot(cell, vec3(1.0 / 6.0));
    vec3 leads = vec3(offset.x >= offset.y, offset.y >= offset.z, offset.z > offset.x), trails = 1.0 - leads.zxy;
    // One corner at a time, to spare registers. Each has those axes whose rank it has passed.
    vec3 rank = 2.0 - leads - trails;
    vec4 sum = vec4(0.0);
    [[dont_unroll]] for (float corner = 0.0; corner < 4.0; corner++) sum += simplex_corner(cell, offset, step(rank + 0.5, vec3(corner)), seed);
    return TO_UNIT_VARIANCE * sum;
}

// fBm: octaves, each `lacunarity` times as fine and `gain` times as strong. Folded, it is Perlin's turbulence.
// `totals` sums over all octaves the squared strength, and that times the squared frequency.
Number noise(Site site, uint octaves, float gain, float lacunarity, vec2 totals, bool is_folded, uint seed) {
    // Of `simplex`, by sampling: the mean squared slope along a line; the mean and spread of its magnitude.
    const float SQUARED_SLOPE = 17.0, FOLDED_MEAN = 0.804, FOLDED_SPREAD = 0.595;
    float footprint = widest_step(site), strength = 1.0, frequency = 1.0;
    vec4 sum = vec4(0.0);
    vec2 lost = totals;
    for (uint octave = 0; octave < octaves && footprint * frequency < FADING.y; octave++) {
        float retained = strength * (1.0 - smoothstep(FADING.x, FADING.y, footprint * frequency));
        // The shift keeps the octaves' lattices apart.
        vec4 wave = simplex(site[0] * frequency + 0.37 * float(octave + 1), seed * 16 + octave);
        if (is_folded) wave = (wave * sign(wave.w) - vec4(0.0, 0.0, 0.0, FOLDED_MEAN)) / FOLDED_SPREAD;
        sum += retained * vec4(wave.xyz * frequency, wave.w);
        lost -= vec2(square(retained), square(retained * frequency));
        strength *= gain;
        frequency *= lacunarity;
    }
    // What rounding leaves of the totals would blur edges in close-ups.
    lost = max(lost - 1e-6 * totals, 0.0);
    float unit = NOISE_SPREAD * inversesqrt(totals.x);
    Number x = resolved(0.5 + unit * sum.w, unit * sum.xyz, site);
    x.variance = square(unit) * lost.x;
    x.lost_slope = square(unit) * lost.y * squared_steps(site) * SQUARED_SLOPE / (is_folded ? square(FOLDED_SPREAD) : 1.0);
    return x;
}

ivec3 neighbor_at(uint number) { return ivec3(number % 3, number / 3 % 3, number / 9) - 1; }

vec3 from_cell_point(vec3 point, vec3 home, ivec3 neighbor, uint seed) { return point - home - vec3(neighbor) - random_at(ivec3(home) + neighbor, seed); }

// One random point in each cell of a grid. Worley, "A Cellular Texture Basis Function", 1996.
// `neighbors` is 27, or 0 to skip the search.
Number cells(Site site, uint neighbors, uint kind, uint seed) {
    // By sampling: the mean and the variance of the nearest distance, and of the next one less that.
    const vec2 NEAREST = vec2(0.521, 0.0298), GAP = vec2(0.196, 0.0249);
    vec3 home = floor(site[0]);
    // The search keeps only the two least squared distances and their neighbors' numbers, to spare registers.
    vec2 least = vec2(9.0);
    uvec2 found = uvec2(0);
    ivec3 at = ivec3(-1);
    for (uint i = 0; i < neighbors; i++) {
        vec3 away = from_cell_point(site[0], home, at, seed);
        float squared = dot(away, away);
        found = squared < least.x ? uvec2(i, found.x) : squared < least.y ? uvec2(found.x, i) : found;
        least = vec2(min(squared, least.x), clamp(squared, least.x, least.y));
        at = at.x < 1 ? at + ivec3(1, 0, 0) : at.y < 1 ? at + ivec3(-2, 1, 0) : at + ivec3(-2, -2, 1);
    }
    ivec3 winner = neighbor_at(found.x);
    float own = random_at(ivec3(home) + winner, ~seed).x;
    Number nearest = resolved(sqrt(least.x), from_cell_point(site[0], home, winner, seed) * inversesqrt(least.x + 1e-20), site);
    Number next = resolved(sqrt(least.y), from_cell_point(site[0], home, neighbor_at(found.y), seed) * inversesqrt(least.y + 1e-20), site);
    Number gap = plus(next, nearest, -1.0);

    // A pixel that straddles a border sees the gap grow on both sides of it.
    float radius = max(0.5 * length(gap.slope), 1e-9), inside = min(gap.value / radius, 1.0);
    float squared_mean = square(gap.value) + square(radius) / 3.0;
    gap.value += 0.5 * radius * square(1.0 - inside);
    gap.slope *= inside;
    gap.variance = inside < 1.0 ? max(squared_mean - square(gap.value) - square(radius * inside) / 3.0, 0.0) : 0.0;

    float retained = 1.0 - smoothstep(FADING.x, FADING.y, widest_step(site));
    Number x = kind == CELLS_DISTANCE ? nearest : gap;
    vec3 whole = kind == CELLS_DISTANCE ? vec3(NEAREST, 1.0 / 3.0) : vec3(GAP, 2.0 / 3.0);
    if (kind == CELLS_RANDOM) {
        x = Number(own, vec2(0.0), 0.0, 0.0);
        whole = vec3(0.5, UNIFORM_VARIANCE, 0.0);
        retained *= inside;
    }
    return faded(x, retained, whole.x, whole.y, whole.z * squared_steps(site));
}
