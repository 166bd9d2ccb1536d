#version 460
// SSR: marches each reflection ray through the depth buffer. The result is premultiplied by its confidence.
// McGuire and Mara, "Efficient GPU Screen-Space Ray Tracing", 2014.
#include "lib/gbuffer.glsl"
#include "lib/math.glsl"
#include "indirect/tile_noise.glsl"

layout(push_constant) uniform Push {
    float roughest;
    int steps;
    uint sample_number;
};
layout(set = 2, binding = 0) uniform texture2D draft;
// The draft at half its size and less.
layout(set = 2, binding = 1) uniform texture2D blurred;
layout(location = 0) out vec4 reflected;

const int REFINEMENTS = 5;
// How thick surfaces are taken to be, as a fraction of half the screen's height where they stand.
const float THICKNESS = 0.04;
// Confidence fades over this fraction of the screen at its edges.
const float EDGE = 0.04;

// Both uv and depth are linear along a line of the screen.
vec3 project(vec3 position) {
    vec4 clip = view.clip_from_world * vec4(position, 1.0);
    return vec3(clip.xy / clip.w * 0.5 + 0.5, clip.z / clip.w);
}

float distance_of(float stored) { return dot(position_at(vec2(0.5), max(stored, 1e-12)), view.forward); }

ivec2 pixel_of(vec3 place) { return ivec2(clamp(place.xy * view.size, vec2(0.0), view.size - 0.5)); }

// How far behind the depth buffer a place lies.
float behind(vec3 place) { return distance_of(place.z) - distance_of(depth_at(pixel_of(place))); }

// Finds where the ray from `start` goes into a surface before it leaves the screen.
bool trace(vec3 start, vec3 direction, float thickness, out vec3 hit) {
    vec3 from = project(start), along = project(start + direction * 0.25 * half_height_at(start) / max(view.half_extent.y, 1.0)) - from;
    vec3 exits = abs(step(0.0, along) - from) / max(abs(along), 1e-20);
    along *= min(exits.x, min(exits.y, exits.z));
    float offset = tile_noise(ivec2(gl_FragCoord), sample_number).x;
    vec3 last = from;
    bool is_found = false;
    for (int i = 1; i <= steps && !is_found; i++) {
        float t = (i - offset * 0.5) / steps;
        hit = from + along * t * (0.25 + 0.75 * t);
        float gap = behind(hit);
        is_found = gap > 0.0 && gap < abs(distance_of(hit.z) - distance_of(last.z)) * 2.0 + thickness;
        if (!is_found) last = hit;
    }
    for (int i = 0; i < REFINEMENTS; i++) {
        vec3 middle = (last + hit) / 2.0;
        if (behind(middle) > 0.0) hit = middle; else last = middle;
    }
    return is_found;
}

void main() {
    reflected = vec4(0.0);
    Surface surface = surface_at(ivec2(gl_FragCoord));
    if (surface.shading != SHADING_PBR || surface.roughness >= roughest) return;
    vec3 direction = reflect(-toward_eye(surface.position), surface.normal), place;
    float scale = half_height_at(surface.position);
    // Lifted by a pixel's width, so that the ray does not find its own surface.
    vec3 start = surface.position + surface.geometric_normal * 2.0 * scale / view.size.y;
    if (!trace(start, direction, THICKNESS * scale, place)) return;

    vec3 hit = position_at(pixel_of(place));
    if (dot(geometric_normal_at(pixel_of(place)), direction) > 0.0) return;
    vec2 edges = saturate(min(place.xy, 1.0 - place.xy) / EDGE);
    float confidence = edges.x * edges.y * saturate((1.0 - surface.roughness / roughest) * 3.0);
    confidence *= saturate(2.0 - behind(place) / (THICKNESS * half_height_at(hit)));

    // The lobe is a cone whose width over its length is about twice the roughness squared.
    float width = 2.0 * square(surface.roughness) * distance(hit, start) / half_height_at(hit) * 0.5 * view.size.y;
    float level = log2(max(width, 1.0));
    vec3 sharp = textureLod(sampler2D(draft, linear_clamp), place.xy, 0.0).rgb;
    vec4 soft = textureLod(sampler2D(blurred, linear_clamp), place.xy, level - 1.0);
    reflected = vec4(storable(mix(sharp, soft.rgb / max(soft.a, 1e-3), saturate(level))), 1.0) * saturate(confidence);
}
