// The released path of this include.
#include "lib/view.glsl"
