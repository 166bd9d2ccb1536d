#version 460
// Occlusion culling, phase 2: tests every member against the Hi-Z pyramid, records what is visible, and lists what is
// not yet drawn. After Haar and Aaltonen, "GPU-Driven Rendering Pipelines", 2015.
// For a shadow map it lists the casters whose shadows pass that test.
#include "lib/math.glsl"
#include "hi_z_test.glsl"
#include "visibility_history.glsl"

layout(set = 2, binding = 6) buffer History { ChunkVisibility history[]; };

const uint SMALL_SET = MAX_LEVELS, LARGE_SET = MAX_LEVELS + 1;
// A piece of a shadow volume is this many of its caster's radii long, unless that would make too many.
const float PIECE_RADII = 4.0, MAX_PIECES = 4.0;

bool is_in_finer_cascade(Box box) {
    mat3 to_map = mat3(view.view_from_world), axes = to_map * box.axes;
    return largest(abs(to_map * box.center - hi_z.finer_center) + abs(axes[0]) + abs(axes[1]) + abs(axes[2])) < hi_z.finer_half_side;
}

// Whether the camera may see the box or, in a shadow map, any of its shadow volume. That is cut into a few boxes.
// Lloyd, Wendt, Govindaraju and Manocha, "CC Shadow Volumes", 2004.
bool may_show(Box box, bool has_area) {
    bool is_shadow = culling.is_shadow != 0, shows = false;
    vec3 extent = abs(box.axes[0]) + abs(box.axes[1]) + abs(box.axes[2]) + hi_z.margin, start = box.center, along = view.forward;
    vec3 gaps = extent + mix(box.center - hi_z.receivers_low, hi_z.receivers_high - box.center, greaterThan(along, vec3(0.0)));
    float reach = max(-largest(-gaps / max(abs(along), 1e-6)), 0.0);
    float count = mix(1.0, clamp(ceil(reach / (PIECE_RADII * length(extent))), 1.0, MAX_PIECES), is_shadow);
    for (float piece = 0.5; piece < count && !shows; piece++) {
        vec3 middle = start + along * reach * piece / count, half_size = extent + abs(along) * reach * 0.5 / count;
        vec3 low = max(middle - half_size, hi_z.receivers_low), high = min(middle + half_size, hi_z.receivers_high);
        if (is_shadow) box = box_between(low, high);
        bool matters = !is_shadow || (all(lessThanEqual(low, high)) && !is_in_finer_cascade(box));
        shows = matters && passes_hi_z(box, has_area);
    }
    return shows;
}

bool is_candidate(Lane lane) { return true; }

bool is_wanted(Lane lane, Candidate candidate, inout uint joins) {
    if (candidate.faces_away || !may_show(candidate.box, bounds[lane.part.chunk].chunk.has_area != 0)) return false;
    joins = is_large(candidate) ? LARGE_SET : SMALL_SET;
    return !has_member(history[lane.part.history].small * (1 - culling.is_shadow), lane);
}

// For the first lane of a part: its members in a set, by their places.
uvec2 members_in(uint set, Lane lane) {
    uvec2 lanes = lanes_in(set, lane);
    uint shift = gl_LocalInvocationIndex % 32;
    return gl_LocalInvocationIndex < 32 ? uvec2(lanes.x >> shift | lanes.y << 1 << 31 - shift, lanes.y >> shift) : uvec2(lanes.y >> shift, 0);
}

void main() {
    Lane lane;
    if (cull(lane)) history[lane.part.history] = ChunkVisibility(members_in(SMALL_SET, lane), members_in(LARGE_SET, lane));
}
