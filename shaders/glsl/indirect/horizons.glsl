// Horizon search for GTAO: marches the depth buffer in slices around the view vector.
// Jimenez et al., "Practical Real-Time Strategies for Accurate Indirect Occlusion", 2016.
#include "lib/gbuffer.glsl"
#include "lib/math.glsl"
#include "tile_noise.glsl"

layout(push_constant) uniform Push {
    float radius;
    // As a fraction of the screen's height.
    float max_screen_radius;
    // One pixel in this many is searched from, along each axis.
    int stride;
    uint sample_number;
};

layout(constant_id = 0) const int STEPS = 5;
const int SLICES = 2;
// An occluder's maximum distance, over the search radius.
const float MAX_DISTANCE_RATIO = 2.0;
// An occluder fades out over this last fraction of the radius.
const float FADE = 0.5;
// An occluder less than this sine above the tangent plane is ignored, so that facets do not self-occlude.
const float ANGLE_BIAS = 0.1;
// Depth gives only an occluder's front. Its thickness is assumed to be this fraction of the search radius.
const float THICKNESS = 0.25;

// One side of one slice. Angles run from the view vector toward `side`.
struct HorizonSlice {
    vec3 position, normal, to_eye, side;
    // The normal's parts along `to_eye` and `side`.
    vec2 facing;
    vec2 pixel, radius_in_pixels;
    float search_radius, step_offset;
    // The cosine of the tangent plane's angle.
    float lowest;
};

// The slice at this fragment's pixel, before `orient_slice` gives it a direction.
HorizonSlice slice_here() {
    HorizonSlice slice;
    ivec2 pixel = ivec2(gl_FragCoord) * stride;
    slice.pixel = vec2(pixel) + 0.5;
    slice.position = position_at(pixel);
    slice.normal = geometric_normal_at(pixel);
    slice.to_eye = toward_eye(slice.position);
    slice.search_radius = min(radius, max_screen_radius * 2.0 * half_height_at(slice.position));
    return slice;
}

bool receives_ssao(ivec2 pixel) { return depth_at(pixel) > 0.0 && id_at(pixel) >> ID_SHADING_SHIFT == SHADING_PBR; }

void orient_slice(inout HorizonSlice slice, int number) {
    vec2 noise = tile_noise(ivec2(gl_FragCoord), sample_number);
    float angle = (number + noise.x) * PI / SLICES;
    vec2 direction = vec2(cos(angle), sin(angle));
    vec3 across = vec3(direction.x, -direction.y, 0.0) * mat3(view.view_from_world);
    slice.side = normalize(across - slice.to_eye * dot(across, slice.to_eye));
    slice.facing = vec2(max(dot(slice.normal, slice.to_eye), 1e-3), dot(slice.normal, slice.side));
    slice.lowest = -normalize(slice.facing).y;
    slice.radius_in_pixels = direction * slice.search_radius / half_height_at(slice.position) * 0.5 * view.size.y;
    slice.step_offset = fract(noise.y + 0.618034 * number);
}

struct Occluder {
    // The cosine of its angle, lowered as it fades out, and the same for its far side.
    float horizon, back_horizon;
};

// Steps grow quadratically, since near occluders matter most.
Occluder occluder_at(HorizonSlice slice, int number) {
    vec2 offset = slice.radius_in_pixels * square((number + slice.step_offset) / STEPS);
    vec2 place = slice.pixel + offset + normalize(slice.radius_in_pixels) * 1.3;
    ivec2 pixel = ivec2(clamp(place, vec2(0.0), view.size - 0.5));
    float stored = depth_at(pixel);
    vec3 to_occluder = position_at((vec2(pixel) + 0.5) / view.size, max(stored, 1e-12)) - slice.position;
    float distance = max(length(to_occluder), 1e-20);
    vec3 direction = to_occluder / distance;
    float weight = saturate((1.0 - distance / min(radius, MAX_DISTANCE_RATIO * slice.search_radius)) / FADE);
    bool counts = stored > 0.0 && dot(direction, slice.normal) > ANGLE_BIAS;
    vec3 far_side = normalize_or(to_occluder - slice.to_eye * THICKNESS * slice.search_radius, slice.side);
    float horizon = mix(slice.lowest, dot(direction, slice.to_eye), weight), back_horizon = mix(slice.lowest, dot(far_side, slice.to_eye), weight);
    return counts ? Occluder(horizon, back_horizon) : Occluder(slice.lowest, 1.0);
}

// Over the directions ω from the view vector down to a horizon: ∫ ω (n·ω) in xyz, and ∫ n·ω in w.
vec4 integrate_arc(HorizonSlice slice, float horizon) {
    float c = clamp(horizon, -1.0, 1.0), s = sqrt(1.0 - c * c), c3 = c * c * c, s3 = s * s * s;
    vec3 mean = slice.to_eye * dot(slice.facing, vec2(1.0 - c3, s3)) + slice.side * dot(slice.facing, vec2(s3, 2.0 - 3.0 * c + c3));
    return vec4(mean / 3.0, dot(slice.facing, vec2(s * s, acos(c) - s * c)) / 2.0);
}
