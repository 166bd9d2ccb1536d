// The scene color copy for screen-space refraction: exposed radiance, and in alpha the log2 of depth.
#include "lib/view.glsl"

const float FARTHEST_LOG_DEPTH = 20.0;

float log_depth(vec3 position) { return min(log2(max(dot(position, view.forward), 1e-9)), FARTHEST_LOG_DEPTH); }
