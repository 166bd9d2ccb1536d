// The released path of this include.
#include "lib/samplers.glsl"
