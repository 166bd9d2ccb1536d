// Reads one thing of the frame at each pixel.
#include "lib/gbuffer.glsl"
#include "lib/scene.glsl"
#include "lib/velocity.glsl"

const uint PROBE_COLOR = 0;
const uint PROBE_NORMAL = 1;
const uint PROBE_POSITION = 2;
const uint PROBE_FINISH = 3;
const uint PROBE_INSTANCE = 4;
const uint PROBE_ORIGIN = 5;
const uint PROBE_VELOCITY = 6;
const uint PROBE_PREVIOUS_CLIP = 7;

layout(push_constant) uniform Probe { uint what; };

vec3 probe(ivec2 pixel) {
    Surface surface = surface_at(pixel);
    uint instance = instance_at(pixel);
    switch (what) {
        case PROBE_COLOR: return surface.color;
        case PROBE_NORMAL: return surface.normal;
        case PROBE_POSITION: return surface.position + view.eye;
        case PROBE_FINISH: return vec3(surface.roughness, surface.metallic, surface.occlusion);
        case PROBE_INSTANCE: return vec3(instance == NO_INSTANCE ? -1.0 : float(instance), depth_at(pixel) > 0.0, surface.shading);
        case PROBE_ORIGIN: return instance == NO_INSTANCE ? vec3(0.0) : instance_transform(instance)[3] + view.eye;
        case PROBE_VELOCITY: return vec3(velocity_at(pixel), 0.0);
    }
    vec4 clip = previous_clip_from_world() * vec4(surface.position, 1.0);
    return vec3(clip.xy / clip.w, 0.0);
}
