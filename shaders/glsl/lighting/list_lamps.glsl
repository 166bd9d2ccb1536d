// Light culling: fills one cell's list. The includer defines the cell's shape.
#include "lib/detail/light_clusters.glsl"
#include "lib/view.glsl"

layout(push_constant) uniform Push { ClusterGrid grid; };
// Spheres, with a negative radius for an infinite range.
layout(set = 2, binding = 0) readonly buffer LampSpheres { vec4 lamp_spheres[]; };
// The bounding spheres of the groups, and then of the supergroups.
layout(set = 2, binding = 1) readonly buffer GroupSpheres { vec4 group_spheres[]; };
layout(set = 2, binding = 2) writeonly buffer Cells { uvec2 cells[]; };

struct Box {
    vec3 low, high;
};

bool touches(Box box, vec3 center, float radius) {
    vec3 gap = max(max(box.low - center, center - box.high), 0.0);
    return dot(gap, gap) <= radius * radius;
}

bool touches_cell(vec3 center, float radius);

bool reaches(vec4 sphere) { return touches_cell(sphere.xyz - view.eye, sphere.w) || sphere.w < 0.0; }

uint reaching_lamps(uint group) {
    uint mask = 0, first = group * LAMP_GROUP_SIZE;
    for (uint i = 0; i < min(LAMP_GROUP_SIZE, grid.lamp_count - first); i++) mask |= uint(reaches(lamp_spheres[first + i])) << i;
    return mask;
}

// No invocation leaves a loop early, so each sphere is read once for all of them.
void list_lamps(uvec3 cell) {
    uint first = first_entry(grid, cell), groups = group_count(grid), count = 0, unlisted = 0;
    for (uint start = 0; start < groups; start += GROUPS_PER_SUPERGROUP) {
        if (reaches(group_spheres[groups + start / GROUPS_PER_SUPERGROUP])) {
            for (uint group = start; group < min(start + GROUPS_PER_SUPERGROUP, groups); group++) {
                if (unlisted == 0 && reaches(group_spheres[group])) {
                    uint mask = reaching_lamps(group);
                    if (mask != 0 && count + 1 == grid.entries_per_cell) unlisted = groups - group;
                    else if (mask != 0) cells[first + ++count] = uvec2(group, mask);
                }
            }
        }
    }
    cells[first] = uvec2(count, unlisted);
}
