// Edge detection for outlines: a Sobel or Prewitt kernel over depth, normal and instance.
//
// Each neighbor is first thresholded as on this pixel's surface or off it, and the kernel filters those results. So its
// response gives the distance to the edge, whatever the slope or the size of the step.
#include "neighborhood.glsl"
#include "brush.glsl"
#include "thin_features.glsl"

layout(constant_id = 1) const bool IS_SOBEL = true;
layout(constant_id = 3) const bool HAS_BRUSH = false;
layout(push_constant) uniform Push {
    // The fraction of the width for lines of depth, normal and object.
    vec3 width_scales;
    float depth_threshold;
    // The square of the distance between two unit normals.
    float normal_threshold;
    // The fraction of the width for lines between materials.
    float material_scale;
    float thinning;
    // The brush's, as fractions of the width.
    float pressure;
    float wobble;
    uint drawing;
};

struct Edge {
    // A pixel at distance d from this one is covered by `radius` - d.
    float radius;
    // From this pixel to one on the surface whose line it is.
    ivec2 owner;
    vec2 wobble;
    bool is_beside;
};

// The kernel is the product of one row that smooths and one that differentiates.
float smoothing(int offset) {
    float binomial = RADIUS == 1 ? vec2(2, 1)[abs(offset) & 1] / 4.0 : vec3(6, 4, 1)[abs(offset)] / 16.0;
    return IS_SOBEL ? binomial : 1.0 / (2 * RADIUS + 1);
}

// One side of that row, which sums to 1.
float differencing(int offset) {
    if (offset < 1 || offset > RADIUS) return 0.0;
    return IS_SOBEL && RADIUS == 2 ? (3.0 - offset) / 3.0 : 1.0 / RADIUS;
}

// Depth is linear across the screen on any plane. Of two sides, the gentler one is on this pixel's own plane.
float depth_slope(ivec2 axis) {
    float center = neighbor(ivec2(0)).depth, back = center - neighbor(-axis).depth, ahead = neighbor(axis).depth - center;
    bool lacks_back = clamped_offset(-axis) == ivec2(0), lacks_ahead = clamped_offset(axis) == ivec2(0);
    return lacks_back || (!lacks_ahead && abs(ahead) < abs(back)) ? ahead : back;
}

// From a difference in stored depth to a distance from this pixel's plane, as a fraction of the distance.
float depth_scale(ivec2 pixel, float center, vec3 normal) {
    float scale = view.is_orthographic != 0 ? 0.5 * length(view.world_from_clip[2].xyz) / view.half_extent.y : 1.0 / max(center, 1e-30);
    return scale * max(abs(dot(normal, ray_at((vec2(pixel) + 0.5) / view.size))), MAX_GRAZING);
}

// Rises from 0 to 1 as a measure passes its threshold of 1.
float soft_threshold(float measure) { return saturate(measure * 2.5 - 2.0); }

// What the kernel sees around a pixel.
struct KernelResult {
    // The response of its left, upper, right and lower half.
    vec4 halves;
    // The strongest discontinuity in depth, normal and object.
    vec3 kinds;
    // The nearest neighbor that is apart, and the discontinuity in its depth.
    ivec2 other;
    float other_depth, other_step;
};

KernelResult apply_kernel(ivec2 pixel) {
    read_neighborhood();
    Neighbor own = neighbor(ivec2(0));
    vec3 is_wanted = sign(width_scales + vec3(0.0, 0.0, material_scale));
    vec2 slope = vec2(depth_slope(ivec2(1, 0)), depth_slope(ivec2(0, 1)));
    float scale = depth_scale(pixel, own.depth, own.normal) / depth_threshold;
    KernelResult found = KernelResult(vec4(0.0), vec3(0.0), ivec2(0), -1.0, 0.0);
    [[unroll]] for (int y = -RADIUS; y <= RADIUS; y++) {
        [[unroll]] for (int x = -RADIUS; x <= RADIUS; x++) {
            Neighbor other = neighbor(ivec2(x, y));
            ivec2 offset = clamped_offset(ivec2(x, y));
            vec3 kinds = vec3(
                soft_threshold(abs(other.depth - own.depth - dot(slope, vec2(offset))) * scale),
                soft_threshold((2.0 - 2.0 * dot(other.normal, own.normal)) / normal_threshold),
                other.instance != own.instance);
            // Where there is no surface, only the instance means anything.
            if (min(own.instance, other.instance) == 0.0) kinds.xy = vec2(kinds.z, 0.0);
            // A `continue` for the middle would stop Intel's compiler from unrolling this.
            if (x == 0 && y == 0) kinds = vec3(0.0);
            float apart = largest(kinds * is_wanted);
            found.halves += apart * vec4(differencing(-x), differencing(-y), differencing(x), differencing(y)) * vec2(smoothing(y), smoothing(x)).xyxy;
            found.kinds = max(found.kinds, kinds * is_wanted);
            if (apart > 0.0 && other.depth > found.other_depth) found = KernelResult(found.halves, found.kinds, offset, other.depth, kinds.x);
        }
    }
    found.halves = mix(found.halves.zwxy, found.halves, greaterThan(outward().xyxy, ivec4(0)));
    found.other = pixel + found.other * outward();
    return found;
}

// A 5×5 kernel answers a whole pixel away from an edge too; that much is taken off, so widths stay true.
float response(float strength) { return saturate((strength - differencing(2)) / (1.0 - differencing(2))); }

// Whether two ids are of one material.
bool is_one_material(uint id, uint other_id) {
    uvec2 slots = uvec2(unpack_instance(id), unpack_instance(other_id));
    return max(slots.x, slots.y) < instances.length() && instance_material(slots.x) == instance_material(slots.y);
}

Edge edge_at(ivec2 pixel) {
    KernelResult found = apply_kernel(pixel);
    Edge edge = Edge(0.0, ivec2(0), vec2(0.0), false);
    if (found.other_depth < 0.0) return edge;
    uint id = ink_words_at(pixel).y, other_id = ink_words_at(found.other).y;
    float center = depth_at(pixel);

    // The line is the nearer surface's. Where two touch, either may claim it.
    bool is_own = center >= found.other_depth;
    Ink ink = ink_at(is_own ? id : other_id);
    if (ink.method != INK_EDGES && found.other_step < 0.5) {
        is_own = !is_own;
        ink = ink_at(is_own ? id : other_id);
    }
    ivec2 owner = is_own ? pixel : found.other;
    edge.owner = owner - pixel;
    vec3 scales = width_scales;
    if (material_scale > scales.z && !is_one_material(id, other_id)) scales.z = material_scale;
    float away = dot(position_at(vec2(0.5), max(center, found.other_depth)), view.forward);
    float width = ink.method == INK_EDGES ? width_at(ink, away) * paint_at(owner).a * largest(found.kinds * scales) / largest(found.kinds) : 0.0;

    // On something one pixel thin the kernel's two halves cancel, so the stronger half counts by itself too.
    vec2 gradient = found.halves.xy - found.halves.zw, stronger = max(found.halves.xy, found.halves.zw);
    if (thinning > 0.0) {
        ivec2 across = ivec2(stronger.x > stronger.y, stronger.x <= stronger.y) * ivec2(mix(vec2(1.0), vec2(-1.0), greaterThan(gradient, vec2(0.0))));
        width *= mix(1.0, feature_strength(pixel, across, width, depth_threshold, normal_threshold, scales.z > 0.0), thinning);
    }
    if (HAS_BRUSH && width > 0.0) {
        vec3 noise = brush_noise(position_at(owner), unpack_instance(is_own ? id : other_id), ink.width, drawing);
        width *= 1.0 + pressure * clamp(2.0 * noise.x, -1.0, 1.0);
        edge.wobble = wobble * ink.width * clamp(2.0 * noise.yz, -1.0, 1.0);
    }

    // The first pixel of width goes to one side of the edge and the second to the other, so thin lines are crisp.
    float near_side = response(length(max(gradient, 0.0)));
    float both_sides = response(max(length(gradient), max(stronger.x, stronger.y)));
    // A brush changes its width all along, and would jump from side to side.
    edge.radius = HAS_BRUSH ? both_sides * saturate(width / 2.0) : mix(near_side * saturate(width), both_sides, saturate(width - 1.0));
    // So do the later ones, by turns.
    float extra = max(width - 2.0, 0.0), uneven = 1.0 - abs(mod(extra, 2.0) - 1.0);
    float nearness = HAS_BRUSH ? 0.0 : dot(gradient, abs(gradient)) / max(dot(gradient, gradient), 1e-6);
    edge.radius += (extra + nearness * uneven) / 2.0 * smoothstep(0.4, 0.75, both_sides);
    edge.is_beside = both_sides > 0.5;
    return edge;
}
