// The released path of this include.
#include "lib/groups.glsl"
