// A list of discs, after the arguments of the draw that shows them. Whoever includes it defines LIST_ACCESS.
#include "common.glsl"

struct Disc {
    vec4 color;
    vec2 center, radii;
};

layout(set = 0, binding = 0) LIST_ACCESS buffer List {
    uint vertex_count, instance_count, first_vertex, first_instance;
    Disc discs[];
};

Disc disc_at(vec2 center, float radius, uint number) { return Disc(vec4(palette(number), 1.0), center * aspect_scale, radius * aspect_scale); }
