#version 460
// The reference path tracer. It follows one path from each pixel, samples every kind of light at each bounce, and
// joins those samples with the BSDF's by multiple importance sampling (MIS).
// Veach and Guibas, "Optimally Combining Sampling Techniques for Monte Carlo Rendering", 1995.
#include "lib/trace.glsl"
#include "bsdf_sampling.glsl"
#include "light_sampling.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(push_constant) uniform Push {
    // The background's radiance if it is a flat color; otherwise alpha is 0.
    vec4 backdrop;
    // This pass takes one pixel from each square of `stride` pixels: the one at `phase`.
    uvec2 phase;
    uint stride;
    uint sample_number;
    uint max_bounces;
    uint sun_casts_shadows;
    // The tangent of a directional light's angular radius, and the radius of other lamps.
    float sun_size;
    float lamp_radius;
};
// The sum of the samples so far: exposed radiance, and coverage.
layout(set = 2, binding = 1, rgba32f) uniform image2D sums;

// Russian roulette starts after this many bounces.
const uint MIN_BOUNCES = 3;
// A ray that meets more clear panes than this ends.
const uint MAX_PANES = 16;

// The transmittance along a shadow ray. Only clear panes let any pass.
vec3 visibility(Ray ray) {
    if ((SCENE_FEATURES & FEATURE_GLASS) == 0) return vec3(!is_occluded(ray));
    vec3 passing = vec3(1.0);
    for (uint pane = 0; pane < MAX_PANES; pane++) {
        RayHit hit = trace(ray);
        if (hit.instance == NO_INSTANCE) return passing;
        uint features = materials[instance_material(hit.instance)].features;
        if ((features & (FEATURE_GLASS | FEATURE_VOLUME)) != FEATURE_GLASS) break;
        vec3 face_normal;
        SurfacePoint point = hit_point(ray, hit, face_normal);
        Surface surface = evaluate_material(point);
        if (!is_clear_pane(point, surface)) break;
        passing *= pane_transmittance(point, surface, ray.direction);
        ray.origin = offset_origin(point, -face_normal);
        ray.max_distance = max(ray.max_distance - hit.distance, 0.0);
    }
    return vec3(0.0);
}

// The light that arrives straight from each kind of source and is scattered toward the eye.
vec3 direct_light(Scatterer at, SurfacePoint point, vec3 absorption, inout SobolSequence sequence) {
    const uint SUN = 0, EMITTERS = 1, ENVIRONMENT = 2, LAMPS = 3;
    uint kinds = uint(HAS_SUN) << SUN | uint(HAS_EMITTERS) << EMITTERS | uint(!IS_ENVIRONMENT_UNIFORM) << ENVIRONMENT;
    if (HAS_LAMPS) kinds |= (1u << min(clustering.grid.lamp_count, LAMP_GROUPS)) - 1 << LAMPS;
    vec2 picks = next_pair(sequence), random = next_pair(sequence);
    vec3 sum = vec3(0.0);
    // One loop, so that the shader holds one copy of the traversal for all of them.
    for (; kinds != 0; kinds &= kinds - 1) {
        uint kind = findLSB(kinds), bits = next_bits(sequence);
        LightChoice choice = NO_LIGHT;
        vec3 end;
        if (HAS_SUN && kind == SUN) choice = LightChoice(within_cone(sun.to_light, sun_size, random), sun.illuminance * layer_gate(sun.layers), NO_END * sun_casts_shadows, 0.0);
        if (HAS_EMITTERS && kind == EMITTERS) choice = choose_emitter(point.position, picks, random, end);
        if (!IS_ENVIRONMENT_UNIFORM && kind == ENVIRONMENT) choice = choose_environment(picks, random);
        if (HAS_LAMPS && kind >= LAMPS) choice = choose_lamp(kind - LAMPS, point.position, sun_size, lamp_radius, random, bits);
        float density;
        vec3 light = choice.light * evaluate_scattering(at, choice.direction, density);
        if (choice.density > 0.0) light *= mis_weight(choice.density, density);
        if (largest(light) > 0.0) {
            Ray ray = make_ray(offset_origin(point, at.face_normal * sign(dot(at.face_normal, choice.direction))), choice.direction, choice.distance);
            if (HAS_EMITTERS && kind == EMITTERS) ray = make_ray(ray.origin, normalize(end - ray.origin), 0.9999 * distance(end, ray.origin));
            // What stops a scattered ray on its way to an emitter must stop a light sample too.
            ray.is_shadow = choice.density == 0.0;
            ray.seed = bits;
            sum += light * visibility(ray) * exp(-absorption * min(choice.distance, 1e15));
        }
    }
    return sum;
}

// Radiance, and in alpha whether the camera's ray met a surface. The background is drawn apart.
vec4 follow_path(Ray ray, inout SobolSequence sequence) {
    vec3 radiance = vec3(0.0), throughput = vec3(1.0);
    // Where the path last turned, and the density of that turn: 0 if no light was sampled for it.
    vec3 turned_at = ray.origin;
    float density = 0.0;
    // Of the volume of glass that the path is in.
    vec3 absorption = vec3(0.0);
    // Whether it has met nothing but glass that it passed through, and so ends on the background.
    bool sees_through = true;
    vec3 ahead = ray.direction;
    for (uint bounces = 0, panes = 0; panes <= MAX_PANES;) {
        ray.seed = next_bits(sequence);
        RayHit hit = trace(ray);
        if (hit.instance == NO_INSTANCE) {
            if (bounces + panes == 0) return vec4(0.0);
            vec3 beyond = sees_through && backdrop.a > 0.0 && dot(ray.direction, ahead) > 0.0 ? backdrop.rgb : environment_radiance(ray.direction);
            radiance += throughput * beyond * (density > 0.0 ? mis_weight(density, environment_density(ray.direction)) : 1.0);
            break;
        }
        vec3 face_normal, emission;
        SurfacePoint point = hit_point(ray, hit, face_normal);
        Surface surface = evaluate_material(point, emission);
        lit_layers = instances[hit.instance].layers;
        bool is_in_glass = HAS_FEATURE(point, FEATURE_VOLUME) && !hit.is_front_face;
        if (is_in_glass) absorption = MATERIAL_AT(point).layers.absorption;
        throughput *= exp(-absorption * hit.distance);

        emission = emitted(point, surface, emission, -ray.direction);
        if (HAS_EMITTERS && density > 0.0 && largest(emission) > 0.0) {
            mat3 corners = triangle_corners(ray_triangle(hit.instance, hit.triangle));
            emission *= mis_weight(density, emitter_density(hit.instance, hit.triangle, corners, point.position - turned_at));
        }
        radiance += throughput * emission;
        // The ray of the last bounce only looks for emitters, to complete that bounce's MIS.
        bool is_last = bounces > max_bounces;
        if (surface.shading == SHADING_UNLIT || (is_last && !is_clear_pane(point, surface))) break;

        vec2 choices = next_pair(sequence), random = next_pair(sequence);
        Scattered next;
        if (is_in_glass) {
            next = leave_glass(surface, MATERIAL_AT(point).layers.ior, -ray.direction, choices.x, random);
        } else {
            Scatterer at = scatterer_of(point, surface, face_normal, -ray.direction);
            if (!is_last) radiance += throughput * direct_light(at, point, absorption, sequence);
            next = scatter(at, choices.x, random);
        }
        throughput *= next.weight;
        bool has_crossed = dot(face_normal, next.direction) < 0.0;
        if (has_crossed && HAS_FEATURE(point, FEATURE_VOLUME)) absorption = is_in_glass ? vec3(0.0) : MATERIAL_AT(point).layers.absorption;
        sees_through = sees_through && next.density == 0.0 && (has_crossed || is_in_glass);
        if (next.is_undeflected) {
            panes++;
        } else {
            if (is_last) break;
            bounces++;
            density = next.density;
            turned_at = point.position;
            ray.culls_back_faces = false;
            ray.is_view_ray = ray.is_view_ray && density == 0.0;
            ray.layers = view.shadow_layers;
        }
        float survival = bounces > MIN_BOUNCES ? min(largest(throughput), 1.0) : float(largest(throughput) > 0.0);
        if (!(choices.y < survival)) break;
        throughput /= survival;
        ray.origin = offset_origin(point, face_normal * sign(dot(face_normal, next.direction)));
        ray.direction = normalize_or(next.direction, face_normal);
    }
    return vec4(radiance, 1.0);
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy * stride + phase);
    if (any(greaterThanEqual(pixel, imageSize(sums)))) return;
    SobolSequence sequence = SobolSequence(sample_number, pcg_hash(pixel.x + pcg_hash(pixel.y)));
    vec3 start = position_at((vec2(pixel) + next_pair(sequence)) / view.size, 1.0);
    Ray ray = make_ray(start, -toward_eye(start), NO_END);
    ray.culls_back_faces = ray.is_view_ray = true;
    ray.layers = view.layers;
    vec4 found = follow_path(ray, sequence);
    // One path that went wrong must not spoil its pixel for good.
    found.rgb = largest(abs(found.rgb)) < NO_END && !any(isnan(found.rgb)) ? found.rgb * view.exposure : vec3(0.0);
    imageStore(sums, pixel, sample_number == 0 ? found : imageLoad(sums, pixel) + found);
}
