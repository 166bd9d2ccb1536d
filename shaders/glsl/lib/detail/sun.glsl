// The sun: the brightest directional light, with the layout of its shadow cascades.
#pragma lavis_input(lights: Lights = sun, has_sun)

layout(constant_id = 8) const bool HAS_SUN = false;
layout(set = 0, binding = 2) uniform Sun {
    // To light space: x and y run across the maps, and z toward the light.
    mat4 light_from_world;
    // A row for each cascade: the centre of the cube that it covers, in light space, and one over half of its side.
    mat4 cascade_cubes;
    // A column for each: its map's centre, and texels for each unit of length.
    mat4 cascade_maps;
    // Each cascade's weight: 0 if it is unused, and between 0 and 1 while it fades in or out.
    vec4 cascade_fades;
    // 0 for one that holds every caster that matters, and so also covers whatever lies behind it.
    vec4 has_far_end;
    vec3 to_light;
    float map_size;
    vec3 illuminance;
    // The tangent of its angular radius.
    float spread;
    // A plane's equation, which gives how far a ray toward the sun can run from a point and still meet a caster.
    vec4 casters_end;
    float max_penumbra;
    float noise_offset;
    uint layers;
} sun;
