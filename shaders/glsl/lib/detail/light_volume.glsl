// Reads the light volume, which has the traced light for whatever is not in the G-buffer.
#include "indirect/volume_layout.glsl"
#include "lib/math.glsl"
#include "lib/view.glsl"
#pragma lavis_input(indirect: IndirectLight = indirect_flags, light_volume, light_volume_range)

const uint INDIRECT_SSAO = 1u << 0;
// The image holds traced light, and in alpha the fraction of IBL that is added to it.
const uint INDIRECT_TRACED_DIFFUSE = 1u << 1;
const uint INDIRECT_TRACED_SPECULAR = 1u << 2;
const uint INDIRECT_VOLUME = 1u << 3;
// The image holds all of that light.
const uint INDIRECT_HOST_DIFFUSE = 1u << 4;
const uint INDIRECT_HOST_SPECULAR = 1u << 5;

// Which images there are. All but the volume describe the G-buffer's surfaces, so forward passes have none of those.
layout(constant_id = 16) const uint INDIRECT_FLAGS = 0;
layout(set = 0, binding = 19) uniform texture3D light_volume;
layout(set = 0, binding = 25) readonly buffer LightVolumeRange { vec2 light_volume_range[]; };

// Radiance before exposure, and the fraction of IBL to add. `normal` is 0 for the mean of all sides, and longer than 1
// for a narrow lobe.
vec4 light_in_volume(vec3 position, vec3 normal) {
    if ((INDIRECT_FLAGS & INDIRECT_VOLUME) == 0) return vec4(0.0, 0.0, 0.0, 1.0);
    vec3 place = light_volume_place(light_volume_range[0], view.clip_from_world * vec4(position, 1.0), dot(position, view.forward));
    vec4 mean = read_light_volume(light_volume, place, 0);
    float turned = 1.0 + dot(read_light_volume(light_volume, place, 1).xyz, normal) / max(luminance(mean.rgb), 1e-10);
    return vec4(mean.rgb * clamp(turned, 0.1, 2.5) / view.exposure, saturate(mean.a + dot(read_light_volume(light_volume, place, 2).xyz, normal)));
}

// What a point in the air gets from all sides, given what it would get from the environment alone.
vec3 ambient_in_air(vec3 position, vec3 ibl) {
    vec4 traced = light_in_volume(position, vec3(0.0));
    return traced.rgb + traced.a * ibl;
}
