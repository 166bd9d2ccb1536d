// Forward cel shading, for what the G-buffer has no room for: MToon's maps, and the means to a clean face and hair.
// The formulas are those of VRMC_materials_mtoon 1.0.
#include "lib/material/shade_layers.glsl"
#include "gbuffer/specialization.glsl"
#include "head.glsl"

// A highlight in the hair keeps this much of its strength in shade.
const float HAIR_BAND_IN_SHADE = 0.25;

vec3 read_matcap(SurfacePoint point, ToonLight light) {
    if (!HAS_MAP(point, MAP_MATCAP)) return vec3(0.0);
    vec3 right = normalize_or(vec3(light.to_eye.z, 0.0, -light.to_eye.x), vec3(1.0, 0.0, 0.0));
    // A picture's v runs down.
    mat2x3 axes = 0.495 * mat2x3(right, cross(right, light.to_eye));
    point.uvs = (light.normal * axes + 0.5).xyxy;
    point.uv_gradients = mat2x4((light.turn[0] * axes).xyxy, (light.turn[1] * axes).xyxy);
    return MATERIAL_AT(point).character.matcap * READ_TRANSFORMED(point, MAP_MATCAP).rgb;
}

FaceShadow read_face_shadow(SurfacePoint point, Head head) {
    float from_left = READ_MAP(point, MAP_FACE_SHADOW).r;
    point.uvs.xz = 1.0 - point.uvs.xz;
    float from_right = READ_MAP(point, MAP_FACE_SHADOW).r;
    // The map runs from 0 to 1 about once across its width.
    float change = length(vec2(mapping_gradient(point, MAP_FACE_SHADOW, 0).x, mapping_gradient(point, MAP_FACE_SHADOW, 1).x));
    return FaceShadow(HAS_MAP(point, MAP_FACE_SHADOW), head.forward, head.left, vec2(from_left, from_right), change);
}

ToonLight begin_character(SurfacePoint point, Surface surface, Head head) {
    float sphering = MATERIAL_AT(point).character.sphering;
    vec3 offset = surface.position - head.center;
    surface.normal = normalize_or(mix(surface.normal, normalize_or(offset, surface.normal), sphering), surface.normal);
    ToonLight light = begin_toon(surface, toward_eye(surface.position));
    // From the point's gradients, since helper invocations may not have read the material.
    light.turn = point.normal_gradients * (1.0 - sphering) + point.position_gradients * (sphering / max(length(offset), 1e-12));
    if (HAS_MAP(point, MAP_SHADING_SHIFT)) light.bias = MATERIAL_AT(point).character.shift_scale * READ_MAP(point, MAP_SHADING_SHIFT).r;
    light.face = read_face_shadow(point, head);
    return light;
}

vec3 shade_character(SurfacePoint point, Surface surface, LayeredBsdf bsdf, vec2 pixel) {
    Head head = head_at(point);
    LightSample key = LightSample(environment_key_direction(), environment_key_illuminance(), 1.0, 0.0, true);
    LightSum sum = LightSum(true, bsdf, vec3(0.0), begin_character(point, surface, head), key);
    vec3 shade_color = HAS_MAP(point, MAP_SHADE)
        ? sum.toon.cel.shade_color * READ_MAP(point, MAP_SHADE).rgb * instance_tint(point.instance).rgb
        : shade_color_on(sum.toon.cel, surface.color);
    vec3 matcap = read_matcap(point, sum.toon), rim_mask = READ_MAP(point, MAP_RIM).rgb;

    LightReceiver receiver = surface_receiver(surface, pixel);
    receiver.filtering.softness = 0.0;
    // The sun's shadow is looked up past the nose and the fringe, which would blot a painted shadow.
    LightReceiver clear = receiver;
    if (HAS_SUN) clear.position += sun.to_light * MATERIAL_AT(point).character.shadow_offset;
    gather_sun(sum, clear);
    vec3 to_key = normalize_or(MATERIAL_AT(point).character.to_light, sum.sun.direction);
    if (HAS_SUN || !HAS_LAMPS) add_toon_sun(sum.toon, to_key, sum.sun.illuminance, sum.sun.visibility);
    gather_lamps(sum, receiver);

    surface.normal = sum.toon.normal;
    vec3 ambient = mix(toon_ambient(surface.position, pixel), indirect_diffuse(surface, pixel), MATERIAL_AT(point).character.directional_ambient);
    vec3 on_hair = ambient + mix(sum.toon.banded, sum.toon.total, toon_has(TOON_SUMMED) ? 1.0 : HAIR_BAND_IN_SHADE) / PI;
    vec3 highlight = MATERIAL_AT(point).character.hair_color * on_hair * hair_band(point, head, sum.toon.to_eye);
    return finish_toon(sum.toon, surface.color, shade_color, ambient, matcap, rim_mask) + highlight * rim_mask;
}

// All light that a forward pass's fragment sends to the eye, but for what is transmitted from behind.
vec3 shade_forward(SurfacePoint point, Surface surface, LayeredBsdf bsdf, vec3 emission, vec2 pixel) {
    if (HAS_TOON && (DRAW_FEATURES & (FEATURE_CHARACTER | FEATURE_NO_NORMALS)) == FEATURE_CHARACTER) {
        return shade_character(point, surface, bsdf, pixel) + emission;
    }
    return shade_layers(surface, bsdf, emission, pixel);
}
