// The released path of this include.
#include "lib/math.glsl"
