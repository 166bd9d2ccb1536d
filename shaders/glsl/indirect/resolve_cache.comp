#version 460
// Folds the last frame's samples into the irradiance cache, hands out the cells that were asked for, and frees idle ones.
#include "cache_layout.glsl"

layout(local_size_x = 64) in;
layout(push_constant) uniform Push {
    // The weight that older samples keep.
    float retention;
    // This frame's exposure over the last one's.
    float exposure_change;
};
layout(set = 2, binding = 0) buffer Cache { CacheCell cache[]; };
layout(set = 2, binding = 1) buffer LightRecords { LightRecord light_records[]; };

const uint MAX_FRAMES_UNUSED = 12;
const float RECORD_RETENTION = 0.9;

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index < LIGHT_RECORDS) {
        LightRecord record = light_records[index];
        light_records[index] = LightRecord(record.totals * RECORD_RETENTION + vec2(record.tried, record.seen), 0, 0);
    }
    if ((cache[index].key | cache[index].claim) == 0) return;

    CacheCell cell = cache[index];
    vec3 sum = (vec3(cell.low[0], cell.low[1], cell.low[2]) + vec3(cell.high[0], cell.high[1], cell.high[2]) * 4294967296.0) / CACHE_FIXED_ONE;
    float old_weight = cell.key == 0 ? 0.0 : cell.weight * retention, weight = old_weight + cell.count;
    vec3 light = (cell.light * old_weight + sum) * exposure_change / max(weight, 1e-6);
    uint frames_unused = cell.count > 0 || cell.key == 0 ? 0 : cell.frames_unused + 1;
    uint key = frames_unused > MAX_FRAMES_UNUSED ? 0 : max(cell.key, cell.claim);
    cache[index] = CacheCell(light, weight, key, frames_unused, 0, 0, uint[](0, 0, 0), uint[](0, 0, 0));
}
