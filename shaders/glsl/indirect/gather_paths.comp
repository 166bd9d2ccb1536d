#version 460
// Real-time indirect light. One path starts at each texel, and most end in the irradiance cache at their first hit.
// All three kinds share this shader, which is slow to compile.
// A variable that a loop may leave unset holds a register all round that loop, so all here are given values.
#extension GL_EXT_control_flow_attributes : require
#include "lib/trace.glsl"
#include "aimed_scatter.glsl"
#include "gather_inputs.glsl"
#include "gathered.glsl"
#include "irradiance_cache.glsl"
#include "lib/ibl.glsl"
#include "path_sequences.glsl"
#include "path_start.glsl"
#include "path_state.glsl"
#include "rays/ray_counter.glsl"
#include "vertex_light.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

const uint TRAINING_BOUNCES = 6;
const uint MAX_BOUNCES = 16;
// Metal that matte light meets is this rough, against fireflies.
const float REGULARIZED_ROUGHNESS = 0.35;

// A cell this many times brighter than the path's start may reach under a wall into a lit room, so the path goes on.
const float SUSPICIOUS_RATIO = 16.0;
// A reflection this smooth would show the cache's cells.
const float SHARP_ROUGHNESS = 0.2;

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
struct Continuation {
    // Whether it has taken the cache's light. The start then needs no more.
    bool takes_cache;
    // The chance with which it goes on, or 0 if it ends.
    float survival;
    // The cell that it will add to.
    uint cell;
};

// Also adds the cache's light to the path, if that is taken.
Continuation continuation_at(inout Path path, PathVertex at, uint bounce, float ray_length, float albedo, bool trains, bool is_seen_sharply, inout uint bits) {
    float side = cell_side_at(at.position);
    uint cell = find_cell(at.position, at.face_normal, side);
    bool is_known = is_cell_known(cell), is_training = trains && bounce < TRAINING_BOUNCES;
    // A cell is too coarse for the corner that a short ray has found.
    float brightness = is_known ? largest(cache[cell].light) : 0.0;
    bool is_usable = is_known && (ray_length > 0.5 * side || bounce > 2) && brightness <= SUSPICIOUS_RATIO * path.start_light;
    Continuation next = Continuation(is_usable, 1.0, bounce <= MAX_DEPOSITS && (trains || !is_known) ? cell : NO_CELL);
    if (is_usable) {
        vec3 cached = cell_light(cell, at.position, at.face_normal, side, is_seen_sharply);
        path.light += path.throughput * cached;
        if (!is_training) path.subpath_light += path.subpath_throughput * cached;
        next.survival = float(is_training);
    } else if (bounce > 1 && !is_training) {
        // Russian roulette.
        float chance = min(albedo, 0.85);
        next.survival = next_float(bits) < chance ? chance : 0.0;
    }
    return next;
}

// For a path that goes on.
void survive(inout Path path, Continuation next) {
    if (next.takes_cache) path.throughput = vec3(0.0);
    attenuate(path, vec3(1.0 / next.survival));
    if (next.cell != NO_CELL) begin_subpath(path, next.cell);
}

// Writes all that depends on the first ray alone. The path's `shape` is one vector times its light's luminance, plus
// another. Until its end they wait in the images, where the second starts as what emitters sent straight to the start.
void write_first_ray(vec3 start, float roughness, vec3 direction, float cosine, float ray_length, vec3 sky, float sky_seen) {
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

// Kept well above 0, since it divides.
float cosine_at_start(Path path, vec3 direction) { return max(dot(direction, uintBitsToFloat(spilled_words(path, 1).xyz)), 0.25); }

// The part of a path from one vertex to the next.
struct Segment {
    vec3 start;
    float distance;
    // The density with which its direction was chosen, or negative where no shadow ray competes for emitters.
    float density;
    // The part of it that lies past any glass.
    Ray ray;
    RayHit hit;
};

// Makes the vertex at a segment's end, and applies its emission and its color to the path. False if the path ends there.
bool arrive(inout Path path, Segment segment, uint bounce, float min_roughness, out PathVertex at, out float albedo) {
    RayHit hit = segment.hit;
    vec3 face_normal, emission;
    SurfacePoint point = hit_point(segment.ray, hit, face_normal);
    Surface surface = coarse_material(point, emission);
    lit_layers = instances[hit.instance].layers;
    bool glows = largest(emission) > 0.0;
    if (segment.density > 0.0 && glows) {
        mat3 corners = triangle_corners(ray_triangle(hit.instance, hit.triangle));
        emission *= mis_weight(segment.density, emitter_density(hit.instance, hit.triangle, corners, point.position - segment.start));
    }
    add_light(path, emission);
    // What glows and casts no shadow is sky, which a closed white dome would otherwise multiply without end.
    bool reflects = surface.shading != SHADING_UNLIT && !(glows && (instances[hit.instance].flags & INSTANCE_CASTS_SHADOWS) == 0);
    vec3 reflected = total_albedo(point, surface);
    albedo = largest(reflected);
    if (reflects) attenuate(path, reflected);
    bool is_glossy = surface.shading == SHADING_PBR && surface.metallic > 0.5 && surface.roughness < MAX_GLOSSY_ROUGHNESS && bounce <= 4;
    vec3 normal = dot(surface.normal, face_normal) > 0.0 ? surface.normal : face_normal;
    at = PathVertex(offset_origin(point, face_normal), normal, face_normal, -segment.ray.direction, max(surface.roughness, min_roughness), is_glossy);
    return reflects && bounce < MAX_BOUNCES;
}

// `number` is its place in the sequence of first directions.
Path follow_path(PathVertex start, uint number, bool trains, uint bits) {
    Path path = Path(vec3(0.0), vec3(0.0), vec3(1.0), vec3(0.0), 0, light_at_start(start), 0);
    imageStore(shape, ivec2(gl_GlobalInvocationID), vec4(0.0));
    spill_start(start, number);
    // On Intel, what one iteration of a loop hands to the next holds registers all round it. So this loop hands on a segment, which
    // the traversal holds anyway, and not a vertex.
    const RayHit MISS = RayHit(NO_INSTANCE, 0, vec2(0.0), 0.0, true);
    Segment segment = Segment(vec3(0.0), 0.0, 0.0, make_ray(vec3(0.0), vec3(0.0), 0.0), MISS);
    float min_roughness = 0.0;
    for (uint bounce = 0;; bounce++) {
        PathVertex at;
        vec2 random;
        float albedo = 1.0;
        bool goes_on = true;
        // The longer branch is first, so that the other's results hold no registers during it.
        if (bounce > 0) {
            goes_on = arrive(path, segment, bounce, min_roughness, at, albedo);
            random = vec2(next_float(bits), next_float(bits));
        } else {
            at = spilled_start(path, number);
            random = r2_point(number);
        }
        if (!goes_on) break;
        LightReservoir direct = choose_light(at, bounce == 0, random.yx, bits);
        Continuation next = Continuation(false, 1.0, NO_CELL);
        if (bounce > 0 && !at.is_glossy) next = continuation_at(path, at, bounce, segment.distance, albedo, trains, min_roughness < SHARP_ROUGHNESS, bits);

        // Both rays are chosen before either is traced, so that the traversal need not keep the vertex.
        bool is_aimed = bounce == 0 && kind == GATHER_DIFFUSE;
        min_roughness = max(min_roughness, at.is_glossy ? at.roughness : REGULARIZED_ROUGHNESS);
        float weight = 1.0, sky_roughness = min(0.75 * min_roughness, SKY_ROUGHNESS);
        vec3 direction = at.normal, position = at.position;
        if (next.survival > 0.0) direction = aimed_scatter(at, is_aimed, random, weight, sky_roughness);
        float density = samples_emitters(at) ? max(scattering(at, direction), 1e-9) : -1.0;
        direct.light *= direct.total;

        Ray ray = direct.ray;
        RayHit hit = MISS;
        vec3 tint = vec3(1.0);
        // The shadow ray and then the scattered one. They share one copy of the traversal, which halves its code.
        [[dont_unroll]] for (int turn = direct.total == 0.0 ? 1 : 0; turn < (next.survival > 0.0 ? 2 : 1); turn++) {
            if (turn == 1) ray = make_ray(position, direction, weight == 0.0 ? 0.0 : bounce == 0 ? reach : NO_END);
            ray = Ray(position, ray.direction, ray.max_distance, false, ray.is_shadow, bits | 1, view.shadow_layers, turn == 1 && bounce == 0 && kind == GATHER_SPECULAR);
            tint = vec3(1.0);
            hit = trace_through_glass(ray, tint, turn == 0);
            path.ray_count++;
            bool is_open = hit.instance == NO_INSTANCE;
            if (trains && (turn == 0 ? bounce > 0 : is_aimed && weight > 0.0)) count_visibility(turn == 0 ? direct.record : SKY_RECORD, is_open);
            if (turn == 0) direct.light = is_open ? direct.light * tint : vec3(0.0);
            if (HAS_EMITTERS && turn == 0 && bounce == 0 && is_open) {
                float stored = min(luminance(direct.light) * view.exposure, 0.25 * BRIGHTEST);
                imageStore(shape, ivec2(gl_GlobalInvocationID), vec4(ray.direction / cosine_at_start(path, ray.direction), 1.0) * stored);
            }
        }
        add_light(path, direct.light);
        if (next.survival == 0.0) break;
        survive(path, next);

        segment = Segment(position, hit.distance + distance(ray.origin, position), density, ray, hit);
        vec3 sky = environment_reflection(ray.direction, sky_roughness);
        attenuate(path, tint * weight);
        float sky_seen = hit.instance == NO_INSTANCE ? luminance(sky * weight * tint) : 0.0;
        if (bounce == 0) write_first_ray(position, min_roughness, ray.direction, cosine_at_start(path, ray.direction), segment.distance, sky * weight, sky_seen);
        if (hit.instance == NO_INSTANCE) {
            add_light(path, sky);
            break;
        }
    }
    deposit_light(path);
    return path;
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
