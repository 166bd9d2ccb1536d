// Puts `custom_surface` in a user's NAME.surface file between the material and whichever pass reads it.
#include "the user's file"

Surface customized(out vec3 emission) {
    Surface surface = material_surface();
    emission = material_emission();
    custom_surface(surface, emission, material.custom);
    return surface;
}

Surface customized_surface() {
    vec3 emission;
    return customized(emission);
}

vec4 customized_color() {
    Surface surface = customized_surface();
    return vec4(surface.color, surface.alpha);
}

vec3 customized_emission() {
    vec3 emission;
    customized(emission);
    return has_feature(FEATURE_EMISSIVE) ? emission : vec3(0.0);
}

#define material_surface customized_surface
#define material_color customized_color
#define material_emission customized_emission
