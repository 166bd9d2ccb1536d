#version 460
// Heat haze: distorts each view ray by the hot air that it crosses before it meets a surface.
#include "lib/math.glsl"
#include "lib/samplers.glsl"
#include "lib/view.glsl"
#include "lib/detail/turbulence.glsl"

struct HotAir {
    // Relative to the eye.
    vec3 center;
    float bend;
    vec3 radii;
    float ripples_per_unit;
    // How far the ripples have risen, in ripples.
    float risen;
};

// Blended surfaces are drawn between two passes: one for the air behind the nearest of them, and one for the rest.
layout(constant_id = 0) const bool HAS_LAYER = false;
layout(constant_id = 1) const bool IS_BEHIND_LAYER = false;
layout(push_constant) uniform Push { uint count; };
layout(set = 2, binding = 0) uniform texture2D depth;
layout(set = 2, binding = 1) uniform texture2D unbent;
layout(set = 2, binding = 2) readonly buffer Volumes { HotAir volumes[]; };
layout(set = 2, binding = 3) uniform texture2D layer;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 radiance;

const float FAR = 1e12;

float depth_along_view(vec2 place, float stored) { return stored > 0.0 ? dot(position_at(place, stored), view.forward) : FAR; }

// Of the four pixels that a filtered read would mix.
float nearest_depth_round(vec2 place) {
    vec4 four = textureGather(sampler2D(depth, nearest_clamp), place);
    if (HAS_LAYER && !IS_BEHIND_LAYER) four = max(four, textureGather(sampler2D(layer, nearest_clamp), place));
    return depth_along_view(place, max(largest(four.xyz), four.w));
}

void main() {
    vec3 near = position_at(uv, 1.0), direction = -toward_eye(near);
    float surface = depth_along_view(uv, texelFetch(depth, ivec2(gl_FragCoord), 0).x);
    float at_layer = HAS_LAYER ? depth_along_view(uv, texelFetch(layer, ivec2(gl_FragCoord), 0).x) : FAR;
    if (!IS_BEHIND_LAYER) surface = min(surface, at_layer);
    float slant = 1.0 / dot(direction, view.forward), ray_length = (surface - dot(near, view.forward)) * slant;
    // In a reflection, the ray starts at the mirror.
    float start = max(-dot(view.clip_plane, vec4(near, 1.0)), 0.0) / max(dot(view.clip_plane.xyz, direction), 1e-9);
    if (IS_BEHIND_LAYER) start = max(start, (at_layer - dot(near, view.forward)) * slant);

    vec2 shift = vec2(0.0);
    float front = FAR;
    for (uint i = 0; i < count; i++) {
        HotAir air = volumes[i];
        // Scaled so that the volume is a ball of radius 1, whose heat is 1 - r².
        vec3 from = (near - air.center) / air.radii, along = direction / air.radii;
        float scale = length(along), middle = -dot(from, along) / square(scale);
        vec3 nearest = from + along * middle;
        float peak = max(1.0 - dot(nearest, nearest), 0.0);
        vec2 ends = clamp((vec2(start, ray_length) - middle) * scale, -sqrt(peak), sqrt(peak));
        if (ends.y <= ends.x) continue;
        vec2 integral = ends * (peak - ends * ends / 3.0);
        float crossed = 0.75 * (integral.y - integral.x);

        vec3 point = near + direction * (middle + 0.5 * (ends.x + ends.y) / scale);
        vec3 swirl = eddies((point - air.center) * air.ripples_per_unit - vec3(0.0, air.risen, 0.0));
        // A bent ray strays by its angle times the way that is left, so what is close behind hardly moves.
        float at = dot(point, view.forward);
        float lever = view.is_orthographic != 0 ? min(surface - at, at) : 1.0 - at / surface;
        shift += (mat3(view.view_from_world) * swirl).xy * (air.bend * crossed * lever) / (2.0 * view.half_extent);
        front = min(front, dot(near + direction * (middle + ends.x / scale), view.forward));
    }
    // What stands before the heat must not be drawn into it.
    if (front == FAR || nearest_depth_round(uv + shift) < front) discard;
    radiance = textureLod(sampler2D(unbent, linear_clamp), uv + shift, 0.0);
}
