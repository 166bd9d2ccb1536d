#version 460
#include "water_surface.glsl"

void main() { write_water(point_at(gl_FragCoord.xy / view.size)); }
