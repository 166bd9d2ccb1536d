// What a real-time path carries from vertex to vertex, and the light that it deposits in the irradiance cache.
#include "irradiance_cache.glsl"
#include "path_vertex.glsl"

// The size of a workgroup.
const int LANES = 64;
// A path adds to the cells of this many of its vertices. Later ones would mostly hand the cache its own old light.
const int MAX_DEPOSITS = 4;

// A path's light is summed for its start, and for the subpath since the last vertex that will add to the cache.
struct Path {
    vec3 light, subpath_light;
    // From the present vertex to each of those two; 0 once it has its light.
    vec3 throughput, subpath_throughput;
    uint deposit_count;
    // What the cache holds where it started.
    float start_light;
    uint ray_count;
};

// A path needs these only at its end, so they lie in shared memory and leave the registers to the traversal.
// For each deposit: its cell, and the light and the throughput of the subpath that follows it, as half floats.
shared uvec4 deposits[MAX_DEPOSITS][LANES];

void add_light(inout Path path, vec3 radiance) {
    path.light += path.throughput * radiance;
    path.subpath_light += path.subpath_throughput * radiance;
}

void attenuate(inout Path path, vec3 factor) {
    path.throughput *= factor;
    path.subpath_throughput *= factor;
}

void end_subpath(Path path) {
    vec3 light = storable(path.subpath_light * view.exposure), throughput = storable(path.subpath_throughput);
    uvec3 halves = uvec3(packHalf2x16(light.rg), packHalf2x16(vec2(light.b, throughput.r)), packHalf2x16(throughput.gb));
    if (path.deposit_count > 0) deposits[path.deposit_count - 1][gl_LocalInvocationIndex].yzw = halves;
}

void begin_subpath(inout Path path, uint cell) {
    end_subpath(path);
    deposits[path.deposit_count++][gl_LocalInvocationIndex].x = cell;
    path.subpath_light = vec3(0.0);
    path.subpath_throughput = vec3(1.0);
}

// Each deposit gets the light of its own subpath, and what that lets through of the later ones'.
void deposit_light(Path path) {
    end_subpath(path);
    vec3 radiance = vec3(0.0);
    for (uint i = path.deposit_count; i > 0; i--) {
        uvec4 words = deposits[i - 1][gl_LocalInvocationIndex];
        vec2 middle = unpackHalf2x16(words.z);
        radiance = vec3(unpackHalf2x16(words.y), middle.x) / view.exposure + vec3(middle.y, unpackHalf2x16(words.w)) * radiance;
        add_to_cell(words.x, radiance);
    }
}

// Spills a path's start into its four deposits, which are not needed before its first hit.
void spill_start(PathVertex at, uint number) {
    uint lane = gl_LocalInvocationIndex;
    deposits[0][lane] = uvec4(floatBitsToUint(at.position), number);
    deposits[1][lane] = uvec4(floatBitsToUint(at.normal), floatBitsToUint(at.roughness));
    deposits[2][lane] = uvec4(floatBitsToUint(at.face_normal), at.is_glossy);
    deposits[3][lane].xyz = floatBitsToUint(at.to_eye);
}

// The path has no deposits yet. Adding their count keeps the compiler from holding each address from `spill_start` on.
uvec4 spilled_words(Path path, uint row) { return deposits[(path.deposit_count + row) % MAX_DEPOSITS][gl_LocalInvocationIndex]; }

PathVertex spilled_start(Path path, out uint number) {
    uvec4 a = spilled_words(path, 0), b = spilled_words(path, 1), c = spilled_words(path, 2), d = spilled_words(path, 3);
    number = a.w;
    return PathVertex(uintBitsToFloat(a.xyz), uintBitsToFloat(b.xyz), uintBitsToFloat(c.xyz), uintBitsToFloat(d.xyz), uintBitsToFloat(b.w), c.w != 0);
}
