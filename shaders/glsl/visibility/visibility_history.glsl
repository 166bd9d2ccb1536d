// Occlusion culling's history: each part's visible members in the last frame.
#include "culling.glsl"

struct ChunkVisibility {
    // Drawn early, in full.
    uvec2 small;
    // Drawn early as depth alone, and in full only once nothing can be drawn over them.
    uvec2 large;
};

// Drawing a triangle twice pays if it spares this many pixels from being shaded twice.
const float PIXELS_PER_TRIANGLE = 12.0;

bool has_member(uvec2 set, Lane lane) { return ((lane.place < 32 ? set.x : set.y) >> lane.place % 32 & 1) != 0; }

bool is_large(Candidate candidate) {
    Box box = candidate.box;
    float pixel = 2.0 * max(half_height_at(box.center), 0.0) / view.size.y;
    float squared_radius = dot(box.axes[0], box.axes[0]) + dot(box.axes[1], box.axes[1]) + dot(box.axes[2], box.axes[2]);
    return squared_radius > pixel * pixel * PIXELS_PER_TRIANGLE * float(100 + candidate.index_count / 3);
}
