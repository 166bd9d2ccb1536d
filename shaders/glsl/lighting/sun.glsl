// The brightest directional light, and its cascaded shadow maps.
#include "common/samplers.glsl"
#include "common/math.glsl"

const uint MOST_CASCADES = 4;

layout(constant_id = 8) const bool HAS_SUN = false;
layout(constant_id = 9) const bool HAS_SUN_SHADOW = false;
layout(set = 0, binding = 2) uniform Sun {
    // To the light's axes: x and y across the maps, and z toward the light.
    mat4 light_from_world;
    // Each is a cube in those axes: its centre, and half of its side.
    vec4 cascades[MOST_CASCADES];
    vec3 to_light;
    uint cascade_count;
    vec3 illuminance;
    float map_size;
    // Whether the last cascade holds every caster, and so serves whatever lies behind it too.
    uint last_holds_all;
} sun;
layout(set = 0, binding = 3) uniform texture2DArray sun_shadows;

// The filter reaches this many texels, and a surface is lifted as far so that it cannot shadow itself.
const float FILTER_REACH = 2.2;

// A tent three texels wide from four bilinear comparisons. Castaño, "Shadow Mapping Summary", 2013.
float filter_shadow(vec3 place, float layer) {
    vec2 texel = place.xy * sun.map_size + 0.5, corner = floor(texel), part = texel - corner;
    vec2 low_weight = 3.0 - 2.0 * part, high_weight = 1.0 + 2.0 * part;
    vec2 low = (corner - 1.5 + (2.0 - part) / low_weight) / sun.map_size;
    vec2 high = (corner + 0.5 + part / high_weight) / sun.map_size;
#define compare(u, v) textureGrad(sampler2DArrayShadow(sun_shadows, shadow_compare), vec4(u, v, layer, place.z), vec2(0.0), vec2(0.0))
    float above = low_weight.x * compare(low.x, low.y) + high_weight.x * compare(high.x, low.y);
    float below = low_weight.x * compare(low.x, high.y) + high_weight.x * compare(high.x, high.y);
#undef compare
    return (low_weight.y * above + high_weight.y * below) / 16.0;
}

// The share of the sun that reaches a point, from the finest cascade that holds it.
float sun_shadow(vec3 position, vec3 normal) {
    if (!HAS_SUN_SHADOW) return 1.0;
    vec3 point = (sun.light_from_world * vec4(position, 1.0)).xyz;
    vec4 cube = vec4(0.0, 0.0, 0.0, 1.0);
    float layer = -1.0, inner = 1.0 - 4.0 * FILTER_REACH / sun.map_size;
    for (int i = int(MOST_CASCADES) - 1; i >= 0; i--) {
        vec3 offset = abs(point - sun.cascades[i].xyz);
        if (i + 1 == sun.cascade_count && sun.last_holds_all != 0) offset.z = 0.0;
        if (largest(offset) < sun.cascades[i].w * inner) {
            cube = sun.cascades[i];
            layer = i;
        }
    }
    if (layer < 0.0) return 1.0;

    vec3 facing = mat3(sun.light_from_world) * normal;
    vec3 lift = facing * FILTER_REACH * length(facing.xy) + vec3(0.0, 0.0, 0.75);
    vec3 place = ((point - cube.xyz) / cube.w * 0.5 + lift / sun.map_size) * vec3(1.0, -1.0, 1.0) + 0.5;
    return filter_shadow(vec3(place.xy, saturate(place.z)), layer);
}
