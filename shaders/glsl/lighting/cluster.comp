#version 460
// Lists the lamps that reach each cell.
#include "clusters.glsl"
#include "common/view.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(push_constant) uniform Push { ClusterGrid grid; };
// Spheres, with a negative radius for one that reaches everywhere.
layout(set = 2, binding = 0) readonly buffer LampSpheres { vec4 lamp_spheres[]; };
layout(set = 2, binding = 1) readonly buffer GroupSpheres { vec4 group_spheres[]; };
layout(set = 2, binding = 2) writeonly buffer Cells { uvec2 cells[]; };

// Covers rounding at the cell's walls.
const float SLACK = 0.02;

vec3 box_low, box_high;

bool reaches(vec4 sphere) {
    vec3 center = mat3(view.view_from_world) * (sphere.xyz - view.eye);
    vec3 gap = center - clamp(center, box_low, box_high);
    return sphere.w < 0.0 || dot(gap, gap) <= sphere.w * sphere.w;
}

void main() {
    uvec3 cell = gl_GlobalInvocationID;
    vec2 cell_size = 2.0 / vec2(CLUSTERS_ACROSS, CLUSTERS_DOWN);
    vec2 center = ((vec2(cell.xy) + 0.5) * cell_size - 1.0 - view.shift) * vec2(1.0, -1.0) * view.half_extent;
    vec2 half_size = cell_size * (0.5 + SLACK) * view.half_extent;
    float near = cell.z == 0 ? 0.0 : slice_end(grid, cell.z - 1.0 - SLACK), far = slice_end(grid, cell.z + SLACK);
    vec2 spread = view.is_orthographic != 0 ? vec2(1.0) : vec2(near, far);
    box_low = vec3(min((center - half_size) * spread.x, (center - half_size) * spread.y), -far);
    box_high = vec3(max((center + half_size) * spread.x, (center + half_size) * spread.y), -near);

    uint first = first_entry(grid, cell), count = 0, group = 0;
    for (; group < group_count(grid) && count + 1 < grid.entries_per_cell; group++) {
        if (!reaches(group_spheres[group])) continue;
        uint mask = 0, first_lamp = group * LAMP_GROUP_SIZE;
        for (uint i = 0; i < min(LAMP_GROUP_SIZE, grid.lamp_count - first_lamp); i++) {
            if (reaches(lamp_spheres[first_lamp + i])) mask |= 1u << i;
        }
        if (mask != 0) cells[first + ++count] = uvec2(group, mask);
    }
    cells[first] = uvec2(count, group);
}
