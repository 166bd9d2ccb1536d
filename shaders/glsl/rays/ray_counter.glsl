// Counts the rays of a frame for its report. Neighboring workgroups add to different words, so that few wait.

const uint RAY_COUNTER_WORDS = 64;

layout(set = 2, binding = 0) buffer RayCounter { uint ray_counter[]; };

void count_rays(uint count) { atomicAdd(ray_counter[(gl_WorkGroupID.x + 8 * gl_WorkGroupID.y) % RAY_COUNTER_WORDS], count); }
