#version 460
// Water on an infinite plane.
#include "water_surface.glsl"

void main() { write_water(point_at(gl_FragCoord.xy / view.size)); }
