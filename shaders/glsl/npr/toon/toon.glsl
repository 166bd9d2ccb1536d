// Cel shading: `begin_toon`, then `add_toon_sun` and `add_toon_lamp` for each light, then `finish_toon`.
#include "lib/surface.glsl"
#include "lib/view.glsl"
#include "lib/detail/derivatives.glsl"
#include "lib/ibl.glsl"
#include "toon_steps.glsl"
#pragma lavis_input(models: ShadingModels = toon_switches, toon, toon_ramps, cels, cel_rows)

// The steps come from the atlas, not from the scene's bands.
const uint TOON_RAMPS = 1u << 0;
// Some material has a look of its own.
const uint TOON_OWN_CELS = 1u << 1;
const uint TOON_SUMMED = 1u << 2;
const uint TOON_RIM = 1u << 3;
const uint TOON_SPECULAR = 1u << 4;

struct Cel {
    vec3 shade_color;
    // 1 if the shade color replaces the surface's, 0 if it multiplies the surface's.
    float is_shade_flat;
    vec3 rim;
    float rim_width;
    float rim_softness;
    float rim_glow;
    float softness;
    float specular;
    // The sine of the angle between normal and halfway vector at the highlight's edge.
    float specular_size;
    uint ramp;
    // Above 0, the rim is MToon's curve and not a step.
    float rim_power;
    float keep_hue;
};

// What a face shadow map says of a point.
struct FaceShadow {
    bool exists;
    vec3 forward, left;
    // Its texels for light from the left and from the right, and their change over the pixel.
    vec2 texels;
    float change;
};

layout(constant_id = 18) const uint TOON_SWITCHES = 0;
layout(set = 0, binding = 1) uniform Toon {
    Bands bands;
    Cel cel;
} toon;
layout(set = 0, binding = 21) readonly buffer Cels { Cel cels[]; };
// By material.
layout(set = 0, binding = 22) readonly buffer CelRows { uint cel_rows[]; };

#define toon_has(switch_bit) ((TOON_SWITCHES & (switch_bit)) != 0)

// The light gathered on one pixel so far, in lux.
struct ToonLight {
    Cel cel;
    vec3 normal, to_eye;
    // How the normal and the position change to the next pixel across and down.
    mat2x3 turn, shift;
    vec3 total, banded, highlight;
    // N·L and its change over the pixel, each times the lights' luminance.
    vec2 summed;
    // Added to N·L.
    float bias;
    FaceShadow face;
};

// Takes derivatives, so call it in uniform control flow.
ToonLight begin_toon(Surface surface, vec3 to_eye) {
    ToonLight light;
    light.cel = toon.cel;
    if (toon_has(TOON_OWN_CELS)) light.cel = cels[cel_rows[min(surface.material_slot, cel_rows.length() - 1)]];
    light.normal = surface.normal;
    light.to_eye = to_eye;
    light.turn = mat2x3(PIXEL_DX(surface.normal), PIXEL_DY(surface.normal));
    light.shift = mat2x3(PIXEL_DX(surface.position), PIXEL_DY(surface.position));
    // In the G-buffer the next pixel may be another surface, or none.
    const float SHARPEST_TURN = 0.35, FARTHEST_PIXELS = 32.0;
    float farthest = FARTHEST_PIXELS * 2.0 * half_height_at(surface.position) / view.size.y;
    for (int axis = 0; axis < 2; axis++) {
        bool is_same = length(light.turn[axis]) < SHARPEST_TURN && length(light.shift[axis]) < farthest;
        light.turn[axis] = is_same ? light.turn[axis] : vec3(0.0);
        light.shift[axis] = is_same ? light.shift[axis] : vec3(0.0);
    }
    light.total = light.banded = light.highlight = vec3(0.0);
    light.summed = vec2(0.0);
    light.bias = 0.0;
    light.face = FaceShadow(false, vec3(0.0), vec3(0.0), vec2(0.0), 0.0);
    return light;
}

// A step is at least a pixel wide, which anti-aliases it.
vec3 toon_level(Cel cel, float n_dot_l, float change) {
    float width = max(change, cel.softness);
    return toon_has(TOON_RAMPS) ? level_in_ramp(cel.ramp, n_dot_l, width) : vec3(level_in_bands(toon.bands, n_dot_l, width));
}

// The level where no light falls, and so in a cast shadow.
vec3 darkest_level(Cel cel) {
    return toon_has(TOON_RAMPS) ? darkest_in_ramp(cel.ramp) : vec3(level_in_bands(toon.bands, -1.0 + NARROWEST_STEP, 0.0));
}

// A texel is lit until the light has gone that far round the head, from 0 in front to 1 behind.
float lit_on_face(FaceShadow face, vec3 to_light, float softness) {
    vec2 bearing = normalize_or(vec3(dot(to_light, face.left), dot(to_light, face.forward), 0.0), vec3(0.0, 1.0, 0.0)).xy;
    float texel = bearing.x > 0.0 ? face.texels.x : face.texels.y;
    return soft_step(texel - 0.5 + 0.5 * bearing.y, max(face.change, 0.5 * softness));
}

// `visibility` is 0 in the light's shadow.
void add_toon_light(inout ToonLight light, vec3 to_light, vec3 illuminance, float inverse_distance, float visibility) {
    float n_dot_l = dot(light.normal, to_light);
    float change = length(to_light * light.turn + to_light * light.shift * n_dot_l * inverse_distance);
    float shading = n_dot_l + light.bias;
    if (light.face.exists) {
        visibility *= lit_on_face(light.face, to_light, light.cel.softness);
        // High enough that no step's soft edge reaches it.
        shading = 1.0 + light.cel.softness;
        change = 0.0;
    }
    light.total += illuminance;
    if (toon_has(TOON_SUMMED)) {
        float weight = luminance(illuminance) * visibility;
        light.summed += shading > 0.0 ? vec2(shading, change) * weight : vec2(0.0);
    } else {
        light.banded += illuminance * mix(darkest_level(light.cel), toon_level(light.cel, shading, change), visibility);
    }
    if (toon_has(TOON_SPECULAR)) {
        vec3 halfway = normalize_or(light.to_eye + to_light, light.normal), aside = cross(light.normal, halfway);
        float width = max(length(normalize_or(cross(halfway, aside), aside) * light.turn), light.cel.softness);
        float is_facing = n_dot_l > 0.0 && dot(light.normal, halfway) > 0.0 ? visibility : 0.0;
        light.highlight += illuminance * is_facing * soft_step(light.cel.specular_size - length(aside), width);
    }
}

// A shadow's filtered edge is cut at its middle.
void add_toon_sun(inout ToonLight light, vec3 to_light, vec3 illuminance, float shadow) {
    float width = max(clamp(PIXEL_WIDTH(shadow), 0.02, 0.6), min(light.cel.softness, 1.0));
    add_toon_light(light, to_light, illuminance, 0.0, soft_step(shadow - 0.5, width));
}

// The lamp loop diverges between neighbors, so the shadow has no derivative.
void add_toon_lamp(inout ToonLight light, vec3 to_light, vec3 illuminance, float inverse_distance, float shadow) {
    add_toon_light(light, to_light, illuminance, inverse_distance, soft_step(shadow - 0.5, clamp(light.cel.softness, 0.25, 1.0)));
}

// For a scene with no light: what the environment's brightest side has over its mean becomes the key light.
void add_toon_key(inout ToonLight light) {
    add_toon_light(light, environment_key_direction(), environment_key_illuminance(), 0.0, 1.0);
}

// Light of a color's opposite hue turns it to mud. A painter deepens the color instead, so this gives the light the
// surface's own hue, and leaves the result as bright as it was. A grey has no hue to keep.
vec3 light_of_own_hue(vec3 light, vec3 color, float amount) {
    const float DEEPENING = 0.2;
    vec3 pure = max(color, 1e-6) / max(largest(color), 1e-6), hue = pow(pure, vec3(DEEPENING));
    float colorfulness = saturate(3.0 * (1.0 + largest(-pure)));
    return mix(light, hue * luminance(color * light) / max(luminance(color * hue), 1e-12), amount * colorfulness);
}

// The radiance toward the eye. `shade_color` is that of the surface at level 0. `matcap` joins the rim light, and
// `rim_mask` multiplies both.
vec3 finish_toon(ToonLight light, vec3 color, vec3 shade_color, vec3 ambient, vec3 matcap, vec3 rim_mask) {
    Cel cel = light.cel;
    if (toon_has(TOON_SUMMED)) {
        vec2 mean = light.summed / max(luminance(light.total), 1e-20);
        light.banded = light.total * (mean.x > 0.0 ? toon_level(cel, mean.x, mean.y) : darkest_level(cel));
    }
    vec3 held_back = max(light.total - light.banded, 0.0), on_white = ambient + light.banded / PI, all_light = ambient + light.total / PI;
    float in_shade = saturate(2.0 * luminance(held_back) / max(PI * luminance(all_light), 1e-20));
    vec3 radiance = color * light_of_own_hue(ambient, color, cel.keep_hue * in_shade);
    radiance += (color * light.banded + shade_color * held_back + cel.specular * light.highlight) / PI;
    vec3 rim = matcap * mix(all_light, vec3(1.0), cel.rim_glow);
    if (toon_has(TOON_RIM)) {
        float width = max(length(light.to_eye * light.turn), cel.rim_softness);
        float inside = cel.rim_width - dot(light.normal, light.to_eye);
        bool is_curve = cel.rim_power > 0.0;
        float strength = is_curve ? pow(clamp(inside, 1e-30, 1.0), cel.rim_power) : soft_step(inside, width);
        rim += cel.rim * mix(is_curve ? all_light : on_white, vec3(1.0), cel.rim_glow) * strength;
    }
    return radiance + rim * rim_mask;
}

vec3 shade_color_on(Cel cel, vec3 color) { return cel.shade_color * mix(color, vec3(1.0), cel.is_shade_flat); }

vec3 finish_toon(ToonLight light, vec3 color, vec3 ambient) {
    return finish_toon(light, color, shade_color_on(light.cel, color), ambient, vec3(0.0), vec3(1.0));
}
