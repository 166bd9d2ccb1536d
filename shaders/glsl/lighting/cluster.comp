#version 460
// Clustered light culling: lists the lamps that touch each cell of the frustum.
#include "list_lamps.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

// Covers rounding at the cell's walls.
const float SLACK = 0.02;

// In the view's axes.
Box box;

bool touches_cell(vec3 center, float radius) { return touches(box, mat3(view.view_from_world) * center, radius); }

void main() {
    uvec3 cell = gl_GlobalInvocationID;
    vec2 cell_size = 2.0 / vec2(grid.tiles);
    vec2 center = ((vec2(cell.xy) + 0.5) * cell_size - 1.0 - view.shift) * vec2(1.0, -1.0) * view.half_extent;
    vec2 half_size = cell_size * (0.5 + SLACK) * view.half_extent;
    float near = cell.z == 0 ? 0.0 : slice_end(grid, cell.z - 1.0 - SLACK), far = slice_end(grid, cell.z + SLACK);
    vec2 spread = view.is_orthographic != 0 ? vec2(1.0) : vec2(near, far);
    box.low = vec3(min((center - half_size) * spread.x, (center - half_size) * spread.y), -far);
    box.high = vec3(max((center + half_size) * spread.x, (center + half_size) * spread.y), -near);
    list_lamps(cell);
}
