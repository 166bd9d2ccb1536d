// MToon's UV animation: a turn about the middle of the texture and then a scroll, before each map's own transform.
#include "maps.glsl"

void animate_uvs(inout SurfacePoint point) {
    if (!HAS_FEATURE(point, FEATURE_UV_ANIMATION)) return;
    vec3 motion = MATERIAL_AT(point).uv_motion * READ_MAP(point, MAP_UV_MASK).b;
    mat2 turn = mat2(cos(motion.z), -sin(motion.z), sin(motion.z), cos(motion.z));
    point.uvs = vec4(turn * (point.uvs.xy - 0.5), turn * (point.uvs.zw - 0.5)) + 0.5 + motion.xyxy;
    for (int axis = 0; axis < 2; axis++) point.uv_gradients[axis] = vec4(turn * point.uv_gradients[axis].xy, turn * point.uv_gradients[axis].zw);
}
