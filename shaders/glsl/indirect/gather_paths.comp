#version 460
// Real-time indirect light. One path starts at each texel, and most end in the irradiance cache at their first hit.
// All three kinds share this shader, which is slow to compile.
#extension GL_EXT_control_flow_attributes : require
#include "lib/trace.glsl"
#include "aimed_scatter.glsl"
#include "gathered.glsl"
#include "irradiance_cache.glsl"
#include "lib/gbuffer.glsl"
#include "lib/ibl.glsl"
#include "rays/ray_counter.glsl"
#include "traced_lobes.glsl"
#include "vertex_light.glsl"
#include "volume_layout.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(push_constant) uniform Push {
    // Relative to this view's eye, which a reflection has elsewhere.
    vec3 camera;
    // Cells are as large as if they were at least this far from it.
    float min_cell_distance;
    vec2 volume_range;
    // See `traced_share`.
    vec2 roughest;
    ivec2 phase;
    uint kind;
    float stride;
    uint frame;
    // One workgroup in this many follows long paths, to fill the cache. Whole groups do, so that no lane waits.
    uint training_period;
    // Beyond it, a path's first ray sees the environment.
    float reach;
    float sun_reach;
    // Negative if lamps cast no shadows.
    float lamp_radius;
};
layout(set = 2, binding = 6, rgba16f) uniform image2D light;
layout(set = 2, binding = 7, rgba16f) uniform writeonly image2D open;
layout(set = 2, binding = 8, rgba16f) uniform image2D shape;
layout(set = 2, binding = 9, rgba32ui) uniform writeonly uimage2D guides;

const int LANES = 64;
const uint TRAINING_BOUNCES = 6;
// A path adds to the cells of this many of its vertices. Later ones would mostly hand the cache its own old light.
const int MAX_DEPOSITS = 4;
const uint MAX_BOUNCES = 16;
// Metal that matte light meets is this rough, against fireflies.
const float REGULARIZED_ROUGHNESS = 0.35;

// A cell this many times brighter than the path's start may reach under a wall into a lit room, so the path goes on.
const float SUSPICIOUS_RATIO = 16.0;
// A reflection this smooth would show the cache's cells.
const float SHARP_ROUGHNESS = 0.2;

// A path's light is summed for its start, and for the stretch since the last vertex that will add to the cache.
struct Path {
    vec3 light, stretch_light;
    // From the present vertex to each of those two; 0 once it has its light.
    vec3 throughput, stretch_throughput;
    uint deposit_count;
    // What the cache holds where it started.
    float start_light;
    uint ray_count;
};

// A variable that a loop may leave unset holds a register all round that loop, so all here are given values.
// What a path needs only at its end waits here, and leaves the registers to the traversal.
// For each deposit: its cell, and the light and the throughput of the stretch that follows it, as halves.
shared uvec4 deposits[MAX_DEPOSITS][LANES];

void add_light(inout Path path, vec3 radiance) {
    path.light += path.throughput * radiance;
    path.stretch_light += path.stretch_throughput * radiance;
}

void attenuate(inout Path path, vec3 factor) {
    path.throughput *= factor;
    path.stretch_throughput *= factor;
}

void end_stretch(Path path) {
    vec3 light = storable(path.stretch_light * view.exposure), throughput = storable(path.stretch_throughput);
    uvec3 halves = uvec3(packHalf2x16(light.rg), packHalf2x16(vec2(light.b, throughput.r)), packHalf2x16(throughput.gb));
    if (path.deposit_count > 0) deposits[path.deposit_count - 1][gl_LocalInvocationIndex].yzw = halves;
}

void begin_stretch(inout Path path, uint cell) {
    end_stretch(path);
    deposits[path.deposit_count++][gl_LocalInvocationIndex].x = cell;
    path.stretch_light = vec3(0.0);
    path.stretch_throughput = vec3(1.0);
}

// Each deposit gets the light of its own stretch, and what that lets through of the later ones'.
void deposit_light(Path path) {
    end_stretch(path);
    vec3 radiance = vec3(0.0);
    for (uint i = path.deposit_count; i > 0; i--) {
        uvec4 words = deposits[i - 1][gl_LocalInvocationIndex];
        vec2 middle = unpackHalf2x16(words.z);
        radiance = vec3(unpackHalf2x16(words.y), middle.x) / view.exposure + vec3(middle.y, unpackHalf2x16(words.w)) * radiance;
        add_to_cell(words.x, radiance);
    }
}

float next_float(inout uint bits) { return unit_float(bits = pcg_hash(bits)); }

// The place along a Hilbert curve, so that any small patch of texels holds runs of a sequence.
uint hilbert_index(uvec2 texel) {
    uint index = 0;
    for (uint side = 32; side > 0; side /= 2) {
        uvec2 half_of = min(texel & side, 1);
        index += side * side * (3 * half_of.x ^ half_of.y);
        if (half_of.y == 0) texel = half_of.x == 1 ? ~texel.yx : texel.yx;
    }
    return index;
}

// The R2 sequence (Roberts, 2018), in fixed point so that it stays exact.
vec2 r2_point(uint index) { return vec2(index * uvec2(0xc13fa9a9u, 0x91e10da6u) >> 8) / 16777216.0; }

// The sun and the lamps light the start in the lighting pass, so there only emitters count.
LightReservoir choose_light(PathVertex at, bool is_start, vec2 random, inout uint bits) {
    LightReservoir reservoir = LightReservoir(make_ray(at.position, at.normal, 0.0), vec3(0.0), 0, 0.0, next_float(bits));
    if (HAS_SUN && !is_start) offer(reservoir, shadow_ray(at, sun.to_light, sun_reach), sun.illuminance * layer_gate(sun.layers) * scattering(at, sun.to_light), SUN_RECORD);
    if (HAS_LAMPS && !is_start) offer_lamps(reservoir, at, mix(lamp_radius, NO_END, lamp_radius < 0.0), bits = pcg_hash(bits));
    if (samples_emitters(at)) offer_emitter(reservoir, at, random, bits = pcg_hash(bits));
    return reservoir;
}

float cell_side_at(vec3 position) { return cell_side(max(distance(position, camera), min_cell_distance)); }

// What becomes of a path at a vertex, once that has its direct light.
struct Fate {
    // Whether it has taken the cache's light. The start then needs no more.
    bool takes_cache;
    // The chance with which it goes on, or 0 if it ends.
    float survival;
    // The cell that it will add to.
    uint cell;
};

// Also adds the cache's light to the path, if that is taken.
Fate fate_at(inout Path path, PathVertex at, uint bounce, float ray_length, float albedo, bool trains, bool is_seen_sharply, inout uint bits) {
    float side = cell_side_at(at.position);
    uint cell = find_cell(at.position, at.face_normal, side);
    bool is_known = is_cell_known(cell), is_training = trains && bounce < TRAINING_BOUNCES;
    // A cell is too coarse for the corner that a short ray has found.
    float brightness = is_known ? largest(cache[cell].light) : 0.0;
    bool is_usable = is_known && (ray_length > 0.5 * side || bounce > 2) && brightness <= SUSPICIOUS_RATIO * path.start_light;
    Fate fate = Fate(is_usable, 1.0, bounce <= MAX_DEPOSITS && (trains || !is_known) ? cell : NO_CELL);
    if (is_usable) {
        vec3 cached = cell_light(cell, at.position, at.face_normal, side, is_seen_sharply);
        path.light += path.throughput * cached;
        if (!is_training) path.stretch_light += path.stretch_throughput * cached;
        fate.survival = float(is_training);
    } else if (bounce > 1 && !is_training) {
        // Russian roulette.
        float chance = min(albedo, 0.85);
        fate.survival = next_float(bits) < chance ? chance : 0.0;
    }
    return fate;
}

// For a path that goes on.
void survive(inout Path path, Fate fate) {
    if (fate.takes_cache) path.throughput = vec3(0.0);
    attenuate(path, vec3(1.0 / fate.survival));
    if (fate.cell != NO_CELL) begin_stretch(path, fate.cell);
}

// Writes all that depends on the first ray alone. The path's `shape` is one vector times its light's luminance, plus
// another. Until its end they wait in the images, where the second starts as what emitters sent straight to the start.
void note_first_ray(vec3 start, float roughness, vec3 direction, float cosine, float ray_length, vec3 sky, float sky_seen) {
    ivec2 texel = ivec2(gl_GlobalInvocationID);
    vec4 from_emitters = imageLoad(shape, texel);
    vec3 scaled = vec3(0.0), fixed_part = direction;
    if (kind == GATHER_DIFFUSE) {
        scaled = direction / cosine;
        fixed_part = from_emitters.xyz - scaled * from_emitters.w;
    } else if (kind == GATHER_SPECULAR) {
        // The lobe is a cone whose half width over its length is about the roughness squared.
        float distance = min(ray_length, 1e3 * half_height_at(start));
        fixed_part = vec3(min(square(roughness) * distance / texel_width(start - toward_eye(start) * distance, stride), 64.0), 0.0, 0.0);
    }
    imageStore(light, texel, vec4(scaled, min(sky_seen * view.exposure, BRIGHTEST)));
    imageStore(shape, texel, vec4(clamp(fixed_part, -BRIGHTEST, BRIGHTEST), 1.0));
    imageStore(open, texel, vec4(storable(sky * view.exposure), sky_seen > 0.0));
}

// What the cache holds where a path starts.
float light_at_start(PathVertex at) {
    float side = cell_side_at(at.position);
    uint cell = kind == GATHER_DIFFUSE ? cell_at(ivec3(floor(grid_place(at.position, side))), at.face_normal, side, false) : NO_CELL;
    return is_cell_known(cell) ? largest(cache[cell].light) : BRIGHTEST;
}

// A path's start waits in four of its deposits, which are not needed before its first hit.
void park_start(PathVertex at, uint number) {
    uint lane = gl_LocalInvocationIndex;
    deposits[0][lane] = uvec4(floatBitsToUint(at.position), number);
    deposits[1][lane] = uvec4(floatBitsToUint(at.normal), floatBitsToUint(at.roughness));
    deposits[2][lane] = uvec4(floatBitsToUint(at.face_normal), at.is_glossy);
    deposits[3][lane].xyz = floatBitsToUint(at.to_eye);
}

// The path has no deposits yet. Adding their count keeps the compiler from holding each address from `park_start` on.
uvec4 parked_words(Path path, uint row) { return deposits[(path.deposit_count + row) % MAX_DEPOSITS][gl_LocalInvocationIndex]; }

PathVertex parked_start(Path path, out uint number) {
    uvec4 a = parked_words(path, 0), b = parked_words(path, 1), c = parked_words(path, 2), d = parked_words(path, 3);
    number = a.w;
    return PathVertex(uintBitsToFloat(a.xyz), uintBitsToFloat(b.xyz), uintBitsToFloat(c.xyz), uintBitsToFloat(d.xyz), uintBitsToFloat(b.w), c.w != 0);
}

// Kept well above 0, since it divides.
float cosine_at_start(Path path, vec3 direction) { return max(dot(direction, uintBitsToFloat(parked_words(path, 1).xyz)), 0.25); }

// A path's way from one vertex to the next.
struct Leg {
    vec3 start;
    float distance;
    // That with which its direction was chosen, or negative where no shadow ray competes for emitters.
    float density;
    // The part of it that lies past any glass.
    Ray ray;
    RayHit hit;
};

// Makes the vertex at a leg's end, and applies its emission and its color to the path. False if the path ends there.
bool arrive(inout Path path, Leg leg, uint bounce, float min_roughness, out PathVertex at, out float albedo) {
    RayHit hit = leg.hit;
    vec3 face_normal, emission;
    SurfacePoint point = hit_point(leg.ray, hit, face_normal);
    Surface surface = coarse_material(point, emission);
    lit_layers = instances[hit.instance].layers;
    bool glows = largest(emission) > 0.0;
    if (leg.density > 0.0 && glows) {
        mat3 corners = triangle_corners(ray_triangle(hit.instance, hit.triangle));
        emission *= mis_weight(leg.density, emitter_density(hit.instance, hit.triangle, corners, point.position - leg.start));
    }
    add_light(path, emission);
    // What glows and casts no shadow is sky, which a closed white dome would otherwise multiply without end.
    bool reflects = surface.shading != SHADING_UNLIT && !(glows && (instances[hit.instance].flags & INSTANCE_CASTS_SHADOWS) == 0);
    vec3 reflected = total_albedo(point, surface);
    albedo = largest(reflected);
    if (reflects) attenuate(path, reflected);
    bool is_glossy = surface.shading == SHADING_PBR && surface.metallic > 0.5 && surface.roughness < MAX_GLOSSY_ROUGHNESS && bounce <= 4;
    vec3 normal = dot(surface.normal, face_normal) > 0.0 ? surface.normal : face_normal;
    at = PathVertex(offset_origin(point, face_normal), normal, face_normal, -leg.ray.direction, max(surface.roughness, min_roughness), is_glossy);
    return reflects && bounce < MAX_BOUNCES;
}

// `number` is its place in the sequence of first directions.
Path follow_path(PathVertex start, uint number, bool trains, uint bits) {
    Path path = Path(vec3(0.0), vec3(0.0), vec3(1.0), vec3(0.0), 0, light_at_start(start), 0);
    imageStore(shape, ivec2(gl_GlobalInvocationID), vec4(0.0));
    park_start(start, number);
    // On Intel, what one turn of a loop hands to the next holds registers all round it. So this loop hands on a leg, which
    // the traversal holds anyway, and not a vertex.
    const RayHit MISS = RayHit(NO_INSTANCE, 0, vec2(0.0), 0.0, true);
    Leg leg = Leg(vec3(0.0), 0.0, 0.0, make_ray(vec3(0.0), vec3(0.0), 0.0), MISS);
    float min_roughness = 0.0;
    for (uint bounce = 0;; bounce++) {
        PathVertex at;
        vec2 random;
        float albedo = 1.0;
        bool goes_on = true;
        // The longer branch is first, so that the other's results hold no registers during it.
        if (bounce > 0) {
            goes_on = arrive(path, leg, bounce, min_roughness, at, albedo);
            random = vec2(next_float(bits), next_float(bits));
        } else {
            at = parked_start(path, number);
            random = r2_point(number);
        }
        if (!goes_on) break;
        LightReservoir direct = choose_light(at, bounce == 0, random.yx, bits);
        Fate fate = Fate(false, 1.0, NO_CELL);
        if (bounce > 0 && !at.is_glossy) fate = fate_at(path, at, bounce, leg.distance, albedo, trains, min_roughness < SHARP_ROUGHNESS, bits);

        // Both rays are chosen before either is traced, so that the traversal need not keep the vertex.
        bool is_aimed = bounce == 0 && kind == GATHER_DIFFUSE;
        min_roughness = max(min_roughness, at.is_glossy ? at.roughness : REGULARIZED_ROUGHNESS);
        float weight = 1.0, sky_roughness = min(0.75 * min_roughness, SKY_ROUGHNESS);
        vec3 direction = at.normal, position = at.position;
        if (fate.survival > 0.0) direction = aimed_scatter(at, is_aimed, random, weight, sky_roughness);
        float density = samples_emitters(at) ? max(scattering(at, direction), 1e-9) : -1.0;
        direct.light *= direct.total;

        Ray ray = direct.ray;
        RayHit hit = MISS;
        vec3 tint = vec3(1.0);
        // The shadow ray and then the scattered one. They share one copy of the traversal, which halves its code.
        [[dont_unroll]] for (int turn = direct.total == 0.0 ? 1 : 0; turn < (fate.survival > 0.0 ? 2 : 1); turn++) {
            if (turn == 1) ray = make_ray(position, direction, weight == 0.0 ? 0.0 : bounce == 0 ? reach : NO_END);
            ray = Ray(position, ray.direction, ray.max_distance, false, ray.is_shadow, bits | 1, view.shadow_layers, turn == 1 && bounce == 0 && kind == GATHER_SPECULAR);
            tint = vec3(1.0);
            hit = trace_through_glass(ray, tint, turn == 0);
            path.ray_count++;
            bool is_open = hit.instance == NO_INSTANCE;
            if (trains && (turn == 0 ? bounce > 0 : is_aimed && weight > 0.0)) note_visibility(turn == 0 ? direct.record : SKY_RECORD, is_open);
            if (turn == 0) direct.light = is_open ? direct.light * tint : vec3(0.0);
            if (HAS_EMITTERS && turn == 0 && bounce == 0 && is_open) {
                float stored = min(luminance(direct.light) * view.exposure, 0.25 * BRIGHTEST);
                imageStore(shape, ivec2(gl_GlobalInvocationID), vec4(ray.direction / cosine_at_start(path, ray.direction), 1.0) * stored);
            }
        }
        add_light(path, direct.light);
        if (fate.survival == 0.0) break;
        survive(path, fate);

        leg = Leg(position, hit.distance + distance(ray.origin, position), density, ray, hit);
        vec3 sky = environment_reflection(ray.direction, sky_roughness);
        attenuate(path, tint * weight);
        float sky_seen = hit.instance == NO_INSTANCE ? luminance(sky * weight * tint) : 0.0;
        if (bounce == 0) note_first_ray(position, min_roughness, ray.direction, cosine_at_start(path, ray.direction), leg.distance, sky * weight, sky_seen);
        if (hit.instance == NO_INSTANCE) {
            add_light(path, sky);
            break;
        }
    }
    deposit_light(path);
    return path;
}

// The triangle's normal, from the depth of whichever neighbors lie most nearly in its plane.
vec3 face_normal_at(ivec2 pixel, Surface surface) {
    vec3 steps[2];
    for (int axis = 0; axis < 2; axis++) {
        vec3 offsets[2];
        for (int side = 0; side < 2; side++) {
            ivec2 other = pixel + ivec2(1 - axis, axis) * (1 - 2 * side);
            float depth = depth_at(clamp(other, ivec2(0), ivec2(view.size) - 1));
            offsets[side] = position_at((vec2(other) + 0.5) / view.size, max(depth, 1e-9)) - surface.position;
        }
        steps[axis] = abs(dot(offsets[0], surface.geometric_normal)) < abs(dot(offsets[1], surface.geometric_normal)) ? offsets[0] : -offsets[1];
    }
    vec3 to_eye = toward_eye(surface.position), normal = normalize_or(cross(normalize(steps[0]), normalize(steps[1])), to_eye);
    normal = faceforward(normal, -to_eye, normal);
    return dot(normal, surface.geometric_normal) > 0.7 ? normal : surface.geometric_normal;
}

bool has_lobe(ivec2 pixel) {
    Surface surface = surface_at(pixel);
    float share = traced_share(surface, roughest);
    bool has_matte = surface.shading != SHADING_UNLIT && (share < 1.0 || surface.metallic < 1.0);
    return depth_at(pixel) > 0.0 && (kind == GATHER_SPECULAR ? share > 0.0 : has_matte);
}

bool start_on_surface(ivec2 texel, out PathVertex at) {
    // If its own pixel has no use for a path, others of its square are tried, so that a wire against the sky gets one.
    ivec2 pixel;
    bool is_wanted = false, is_glossy = kind == GATHER_SPECULAR;
    int side = int(stride + 0.5);
    for (int i = 0; i < side && !is_wanted; i++) {
        pixel = pixel_of_texel(texel, stride, (phase + i * ivec2(1, side - 1)) % side);
        is_wanted = has_lobe(pixel);
    }
    Surface surface = surface_at(pixel);
    vec3 normal = is_glossy ? surface.normal : surface.geometric_normal, face_normal = face_normal_at(pixel, surface);
    imageStore(guides, texel, is_wanted ? pack_guide(surface.position, normal, is_glossy ? surface.roughness : float(surface.shading == SHADING_TOON)) : NO_GUIDE);
    // A level of detail may lie a little inside the surface that rays see. In a tiny picture a pixel is too far to go.
    const float MIN_ROWS = 360.0;
    float pixel_width = texel_width(surface.position, 1) * min(view.size.y / MIN_ROWS, 1.0), margin = 1e-5 * largest(abs(surface.position + view.eye));
    vec3 to_eye = toward_eye(surface.position), position = surface.position + (0.5 * face_normal + to_eye) * pixel_width + face_normal * margin;
    at = PathVertex(position, normal, face_normal, to_eye, surface.roughness, is_glossy);
    return is_wanted;
}

// A random point of the cell, brought before whatever hides it so that it is never in another room.
PathVertex start_in_air(ivec2 texel, inout uint bits) {
    vec3 cell = vec3(texel.x / LIGHT_VOLUME_PATHS, texel.y % LIGHT_VOLUME_ROWS, texel.y / LIGHT_VOLUME_ROWS);
    vec3 place = (cell + vec3(next_float(bits), next_float(bits), next_float(bits))) / LIGHT_VOLUME_SIZE;
    ivec2 pixel = min(ivec2(place.xy * view.size), ivec2(view.size) - 1);
    vec3 near = position_at((vec2(pixel) + 0.5) / view.size, 1.0), along = -toward_eye(near);
    float depth = light_volume_depth(volume_range, place.z), facing = dot(view.clip_plane.xyz, along);
    // A reflection's air starts at its mirror.
    if (facing > 0.0) depth = max(depth, dot(near - along * dot(view.clip_plane, vec4(near, 1.0)) / facing, view.forward) + 0.02 * volume_range.y);
    if (depth_at(pixel) > 0.0) {
        float surface = dot(position_at(pixel), view.forward);
        depth = min(depth, surface - 0.03 * min(abs(surface), half_height_at(position_at(pixel)) * 2.0));
    }
    vec3 position = near + along * max(depth - dot(near, view.forward), 0.0) / dot(along, view.forward);
    return PathVertex(position, vec3(0.0), vec3(0.0), -along, 1.0, false);
}

void main() {
    // Read here, because lavapipe 26 crashes if a set is first read in a loop, and again after it.
    float exposure = view.exposure;
    ivec2 texel = ivec2(gl_GlobalInvocationID);
    if (any(greaterThanEqual(texel, imageSize(light)))) return;
    uint bits = pcg_hash(texel.x + pcg_hash(texel.y + pcg_hash(3 * frame + kind)));
    // Frames step through the sequence by an odd stride, for which a texel's own samples are well spread too.
    uint number = hilbert_index(texel) + 4181 * frame;
    PathVertex at;
    if (kind == GATHER_VOLUME) at = start_in_air(texel, bits);
    else if (!start_on_surface(texel, at)) return;

    Path path = follow_path(at, number, (gl_WorkGroupID.x + 3 * gl_WorkGroupID.y + 7 * frame) % training_period == 0, bits);
    count_rays(path.ray_count);
    vec4 scaled = imageLoad(light, texel);
    vec3 shaped = scaled.xyz * luminance(path.light) * exposure + imageLoad(shape, texel).xyz;
    imageStore(light, texel, vec4(storable(path.light * exposure), scaled.w));
    imageStore(shape, texel, vec4(clamp(shaped, -BRIGHTEST, BRIGHTEST), 1.0));
}
