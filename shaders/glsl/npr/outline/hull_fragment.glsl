// The color and the alpha test of a hull.
#include "gbuffer/fragment_point.glsl"
#include "lib/samplers.glsl"
#include "transparency/see_through.glsl"
#include "hull_varyings.glsl"

// The hull of what is see-through. `cover` is then the depth of those surfaces, which hide it as solid ones do.
layout(constant_id = 0) const bool IS_SEE_THROUGH = false;
layout(set = 2, binding = 1) uniform texture2D cover;

// Less than this counts as no line. A hull of no width would still show on the back of an open mesh.
const float THINNEST = 0.004;

// Premultiplied. `tint` is the surface's color.
vec4 hull_ink(SurfacePoint point, Surface surface, vec3 tint) {
    vec3 color = v_ink.rgb * READ_MAP(point, MAP_INK_COLOR).rgb * mix(vec3(1.0), tint, v_tint_and_width.x);
    float coverage = IS_SEE_THROUGH ? see_through_coverage(point, surface) : float(!is_cut_out(point, surface.alpha));
    bool is_covered = IS_SEE_THROUGH && gl_FragCoord.z < texelFetch(cover, ivec2(gl_FragCoord), 0).x;
    if (coverage == 0.0 || is_covered || v_tint_and_width.y < THINNEST) discard;
    return vec4(color, 1.0) * v_ink.a * coverage;
}
