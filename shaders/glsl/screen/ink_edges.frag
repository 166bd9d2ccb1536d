#version 460
// Inks the places where depth, normal or object changes.
#include "common/gbuffer_read.glsl"
#include "common/math.glsl"

layout(constant_id = 0) const int RADIUS = 1;
layout(constant_id = 1) const bool IS_SOBEL = true;
layout(push_constant) uniform Push {
    vec4 color;
    float depth_threshold;
    // The distance between two unit normals.
    float normal_threshold;
    float object_strength;
};
layout(location = 0) out vec4 ink;

// The kernel is the product of one row that smooths and one that differentiates.
float smoothing(int offset) {
    float binomial = RADIUS == 1 ? vec2(2, 1)[abs(offset) & 1] / 4.0 : vec3(6, 4, 1)[abs(offset)] / 16.0;
    return IS_SOBEL ? binomial : 1.0 / (2 * RADIUS + 1);
}

// A step of 1 beside the centre gives 1.
float differencing(int offset) {
    if (RADIUS == 1) return float(offset);
    return sign(float(offset)) * ((abs(offset) == 1) == IS_SOBEL ? 2.0 : 1.0) / 3.0;
}

ivec2 neighbor(ivec2 pixel, int x, int y) { return clamp(pixel + ivec2(x, y), ivec2(0), ivec2(view.size) - 1); }

// Depth is linear across the screen on any plane. Of two sides, the gentler one is on this pixel's own plane.
float depth_slope(ivec2 pixel, float center, int x, int y) {
    ivec2 before = neighbor(pixel, -x, -y), after = neighbor(pixel, x, y);
    float back = center - depth_at(before), ahead = depth_at(after) - center;
    return before == pixel || (after != pixel && abs(ahead) < abs(back)) ? ahead : back;
}

float edge(float strength) { return smoothstep(0.7, 1.3, strength); }

void main() {
    ivec2 pixel = ivec2(gl_FragCoord);
    uint id = id_at(pixel);
    float center = depth_at(pixel);
    vec3 normal = geometric_normal_at(pixel), position = position_at(pixel);
    vec2 slope = vec2(depth_slope(pixel, center, 1, 0), depth_slope(pixel, center, 0, 1));
    // From a difference in stored depth to a distance from this pixel's plane, as a share of the distance.
    float to_share = view.is_orthographic != 0 ? 0.5 * length(view.world_from_clip[2].xyz) / view.half_extent.y : 1.0 / center;
    to_share *= max(abs(dot(normal, toward_eye(position))), 0.25) / depth_threshold;

    bool is_inked = id != 0 && (id & ID_NO_INK) == 0;
    vec2 depth_gradient = vec2(0.0), object_gradient = vec2(0.0);
    mat2x3 normal_gradient = mat2x3(0.0);
    for (int y = -RADIUS; y <= RADIUS; y++) {
        for (int x = -RADIUS; x <= RADIUS; x++) {
            vec2 weight = vec2(differencing(x) * smoothing(y), differencing(y) * smoothing(x));
            ivec2 other = neighbor(pixel, x, y);
            uint other_id = id_at(other);
            if (is_inked != (other_id != 0 && (other_id & ID_NO_INK) == 0)) {
                depth_gradient += 2.0 * weight;
            } else if (is_inked) {
                float off_plane = (depth_at(other) - center - dot(slope, vec2(other - pixel))) * to_share;
                depth_gradient += min(abs(off_plane), 2.0) * weight;
                normal_gradient += outerProduct(geometric_normal_at(other) - normal, weight);
                object_gradient += other_id != id ? 2.0 * weight : vec2(0.0);
            }
        }
    }
    float crease = length(vec2(length(normal_gradient[0]), length(normal_gradient[1]))) / normal_threshold;
    float coverage = max(edge(max(length(depth_gradient), crease)), object_strength * edge(length(object_gradient)));
    ink = vec4(color.rgb, 1.0) * color.a * coverage;
}
