// Tests a box against a camera's Hi-Z pyramid.
#include "lib/samplers.glsl"
#include "culling.glsl"
#include "hi_z.glsl"

layout(set = 2, binding = 7) readonly buffer Pyramid { vec4 pyramid[]; };
layout(set = 2, binding = 8) uniform texture2D depth;
// Positions are relative to the eye of the view that is culled: that camera, or one of its sun's shadow maps.
layout(set = 2, binding = 9) uniform HiZTest {
    mat4 clip_from_world;
    vec2 depth_size;
    ivec2 pyramid_size;
    // For a shadow map: the box round all that the camera may see, and how far the filter spreads a shadow.
    vec3 receivers_low;
    float margin;
    vec3 receivers_high;
    // The cube, along the map's axes, in which a finer cascade takes over.
    float finer_half_side;
    vec3 finer_center;
} hi_z;

bool passes_hi_z(Box box, bool has_area) {
    vec4 center = hi_z.clip_from_world * vec4(box.center, 1.0);
    mat3x4 axes = mat3x4(hi_z.clip_from_world) * box.axes;
    vec3 low = vec3(1e30), high = -low;
    bool crosses_near_plane = false;
    for (int i = 0; i < 8; i++) {
        vec4 corner = center + axes * (vec3(i & 1, i >> 1 & 1, i >> 2) * 2.0 - 1.0);
        crosses_near_plane = crosses_near_plane || corner.z >= corner.w;
        low = min(low, corner.xyz / corner.w);
        high = max(high, corner.xyz / corner.w);
    }
    if (crosses_near_plane) return true;

    // The pixels whose centers it may cover. Rasterizers snap corners to a sixteenth of a pixel, or finer.
    float margin = has_area ? 1.0 / 16.0 : 1.0;
    ivec2 first = ivec2(ceil(clamp((low.xy * 0.5 + 0.5) * hi_z.depth_size - 0.5 - margin, vec2(0.0), hi_z.depth_size)));
    ivec2 end = ivec2(floor(clamp((high.xy * 0.5 + 0.5) * hi_z.depth_size - 0.5 + margin, vec2(-1.0), hi_z.depth_size - 1.0)));
    if (any(greaterThan(first, end))) return false;

    // The finest level at which they lie within 3 by 3 quarters, and so within 2 by 2 cells.
    int span = max(end.x - first.x, end.y - first.y);
    int level = span <= 2 ? 0 : findMSB(span - 1);
    if (level >= HI_Z_LEVELS) return true;
    first >>= level;
    end >>= level;
    vec4 quarters = vec4(1.0);
    for (int i = 0; i < 4; i++) {
        ivec2 cell = min((first >> 1) + ivec2(i & 1, i >> 1), end >> 1);
        ivec4 x = 2 * cell.x + ivec4(0, 1, 0, 1), y = 2 * cell.y + ivec4(0, 0, 1, 1);
        ivec4 outside = abs(x - clamp(x, first.x, end.x)) + abs(y - clamp(y, first.y, end.y));
        vec4 held = level == 0 ? square_at(depth, 2 * cell, hi_z.depth_size) : pyramid[cell_index(hi_z.pyramid_size, max(level, 1), cell)];
        quarters = min(quarters, held + vec4(outside));
    }
    // A face that lies in its own box must not be culled by its own rounded depth.
    return high.z * (1.0 + 1e-3) + 1e-9 >= farthest_of(quarters);
}
