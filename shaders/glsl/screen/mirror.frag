#version 460
// Lays one plane's reflection onto the mirrors that lie in it.
#include "common/gbuffer_read.glsl"
#include "lighting/brdf.glsl"

layout(push_constant) uniform Push { vec4 plane; };
layout(set = 2, binding = 0) uniform texture2D reflection;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 radiance;

// How far a point may be from the plane, as a share of its distance from the eye.
const float TOLERANCE = 0.002;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord);
    if ((id_at(pixel) & ID_MIRROR) == 0) discard;
    Surface surface = surface_at(pixel);
    bool is_in_plane = abs(dot(plane, vec4(surface.position, 1.0))) <= TOLERANCE * length(surface.position);
    if (!is_in_plane || abs(dot(plane.xyz, surface.geometric_normal)) < 0.9) discard;
    vec3 fresnel = schlick_fresnel(surface.color, abs(dot(plane.xyz, toward_eye(surface.position))));
    radiance = vec4(fresnel * textureLod(sampler2D(reflection, linear_clamp), uv, 0.0).rgb, 1.0);
}
