#version 460
// Fills the shapes of highlighted instances with their highlights' colors.
#include "covered.glsl"
#include "scene_depth.glsl"

layout(location = 0) out vec4 mask;

void main() {
    SurfacePoint point = fragment_point();
    Appearance own = appearances[appearance_row(point.instance)];
    bool is_behind = is_hidden(), is_there = is_covered(point);
    if (!is_there || (is_behind && own.shows_through == 0)) discard;
    mask = vec4(saturate(own.highlight), 1.0);
}
