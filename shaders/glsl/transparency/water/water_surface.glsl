// Water shading: refraction and reflection, blended by Fresnel.
#include "body.glsl"
#include "gbuffer/packing.glsl"
#include "reflections/planar/plane.glsl"
#include "waves_texel.glsl"

// Otherwise it reflects the environment alone.
layout(constant_id = 0) const bool HAS_REFLECTION = true;
layout(constant_id = 1) const bool IS_TOON = false;
layout(constant_id = 2) const bool IS_UNDERWATER = false;
layout(constant_id = 3) const bool HAS_FOAM = true;
layout(set = 2, binding = 2) uniform texture2D waves;
layout(set = 2, binding = 3) uniform texture2D reflection;
layout(set = 2, binding = 4) uniform texture2D beyond;
layout(set = 2, binding = 5) uniform texture2D beyond_depth;
layout(location = 0) out vec4 radiance;
layout(location = 1) out uvec4 words;

// In halves of the screen's height. The other views are drawn with a margin for it.
const float MAX_DISTORTION = 0.14;
// GGX's alpha for the ripples that no map holds.
const float RIPPLES = 0.035;
const float FOAM_ALBEDO = 0.9;
// Toon water has a pale stroke where it is steeper than this.
const float CREST = 0.95;

struct WaterPoint {
    vec2 uv;
    vec3 position, to_eye, normal;
    // In world units along the plane, of about unit length.
    vec3 push;
    // Two noises that move with the waves, from -1 to 1.
    float swell, chop;
    // The width of a pixel.
    float pixel;
    // What a custom surface function may change, besides the normal. `alpha` is GGX's.
    vec3 color, emission;
    float alpha, reflectance, coverage;
};

// Two layers of the waves, which slide over each other.
WaterPoint point_at(vec2 uv) {
    WaterPoint point;
    point.uv = uv;
    point.position = point_on_plane(uv);
    point.to_eye = toward_eye(point.position);
    point.pixel = 2.0 * half_height_at(point.position) / view.size.y;
    mat2x3 sum = mat2x3(0.0);
    vec4 noise = vec4(0.0);
    for (int layer = 0; layer < 2; layer++) {
        vec4 u = water.wave_axes[2 * layer], v = water.wave_axes[2 * layer + 1];
        vec4 texel = unpack_waves(texture(sampler2D(waves, linear_repeat), vec4(point.position, 1.0) * mat2x4(u, v), view.mip_bias - 0.5));
        sum += mat2x3(u.xyz, v.xyz) * mat2(texel) * (0.5 / length(u.xyz));
        noise += 0.5 * texel;
    }
    point.normal = normalize(plane.equation.xyz + sum[0] * water.waves);
    point.push = sum[1];
    point.swell = noise.w;
    point.chop = noise.y;
    point.color = water.color;
    point.emission = vec3(0.0);
    point.alpha = RIPPLES;
    point.reflectance = water.reflectance;
    point.coverage = 1.0;
    return point;
}

// 0 below zero and 1 above it, with an edge a pixel wide.
float crisp(float x) { return saturate(x / max(fwidth(x), 1e-6) + 0.5); }

// Rounds down to a whole number, with such edges.
float terraced(float x) { return floor(x) + saturate((fract(x) - 1.0) / clamp(fwidth(x), 1e-4, 1.0) + 1.0); }

vec2 beyond_uv(vec2 uv) { return uv * plane.refraction_window.xy + plane.refraction_window.zw; }

// The sky is merely very deep.
float depth_under_plane(vec2 uv, float depth) { return depth > 0.0 ? -height_over_plane(position_at(uv, depth)) : 1e15; }

// What shows through the surface when the waves move it by `shift`, and in alpha how deep it lies.
vec4 refracted(vec2 uv, vec2 shift, float own_depth) {
    vec2 texels = vec2(textureSize(beyond, 0)), moved = beyond_uv(uv + shift) * texels - 0.5, corner = floor(moved);
    // If any texel that the filter would read is on this side of the water, the ray stays straight.
    vec4 depths = textureGather(sampler2D(beyond_depth, nearest_clamp), (corner + 1.0) / texels);
    bool is_beyond = depth_under_plane(uv + shift, max(max(depths.x, depths.y), max(depths.z, depths.w))) > 0.0;
    vec2 place = ((is_beyond ? moved : floor(beyond_uv(uv) * texels)) + 0.5) / texels;
    vec2 rows = mix(depths.wx, depths.zy, moved.x - corner.x);
    float depth = depth_under_plane(uv + shift, mix(rows.x, rows.y, moved.y - corner.y));
    return vec4(textureLod(sampler2D(beyond, linear_clamp), place, 0.0).rgb, is_beyond ? depth : own_depth);
}

// Beer and Lambert's law, over the light's way down and the bent ray's way up.
vec3 transmittance(WaterPoint point, float depth) {
    float slant = 1.0 / refracted_cosine(dot(plane.equation.xyz, point.to_eye), 1.0 / WATER_IOR);
    float way = min(depth / water.clarity * 0.5 * (1.0 + slant), 1e5);
    if (!IS_TOON) return exp2(water.log_tint * way);
    float band = terraced(min(way, 1.5) * water.bands) / water.bands;
    return exp2(water.log_tint * (band + 0.5 / water.bands)) * saturate(1.0 - square(band));
}

struct LightSum {
    WaterPoint point;
    // GGX's alpha.
    float alpha;
    // The radiance of a white matte face.
    vec3 on_white;
    vec3 glitter;
};

void add_light(inout LightSum sum, LightSample light) {
    vec3 normal = sum.point.normal, to_eye = sum.point.to_eye, halfway = normalize_or(to_eye + light.direction, normal);
    vec3 illuminance = light.illuminance * (IS_TOON && light.is_sun ? crisp(light.visibility - 0.5) : light.visibility);
    float above = saturate(dot(plane.equation.xyz, light.direction)), n_dot_l = above > 0.0 ? saturate(dot(normal, light.direction)) : 0.0;
    float lobe = ggx_distribution(saturate(dot(normal, halfway)), sum.alpha) * smith_visibility(n_dot_l, abs(dot(normal, to_eye)), sum.alpha);
    float glint = lobe * n_dot_l * water_fresnel(saturate(dot(to_eye, halfway)), 1.0 / WATER_IOR) * water.glitter;
    sum.on_white += illuminance * (IS_TOON ? smoothstep(0.1, 0.3, above) : above) / PI;
    sum.glitter += illuminance * (IS_TOON ? 0.5 * smoothstep(0.9, 1.1, glint) : glint);
}

#include "lib/light_loop.glsl"

LightSum light_at(WaterPoint point) {
    // Waves too small to see from here roughen the surface instead. In toon water that would be one white blot.
    float footprint = point.pixel / (water.wave_size * max(dot(plane.equation.xyz, point.to_eye), 0.01));
    float subpixel = saturate(0.25 * log2(footprint * 100.0));
    float alpha = IS_TOON ? point.alpha : sqrt(square(point.alpha) + subpixel * square(0.33 * water.waves));
    vec3 up = plane.equation.xyz;
    LightSum sum = LightSum(point, alpha, IS_TOON ? environment_mean() : environment_diffuse(up), vec3(0.0));
    // The waves ripple the sun's shadows.
    LightReceiver receiver = LightReceiver(point.position + point.push * water.distortion, gl_FragCoord.xy, up, up, false, CRISP_SHADOW, false);
    gather_sun(sum, receiver);
    receiver.position = point.position;
    gather_lamps(sum, receiver);
    return sum;
}

float water_fresnel_weight(WaterPoint point) {
    float cosine = max(dot(point.normal, point.to_eye), 0.5 * dot(plane.equation.xyz, point.to_eye));
    float fresnel = water_fresnel(cosine, 1.0 / WATER_IOR);
    if (IS_TOON) fresnel = terraced(fresnel * water.bands * 2.0 + 0.5) / (water.bands * 2.0);
    return mix(fresnel, 1.0, point.reflectance);
}

vec3 reflected(WaterPoint point, vec2 shift) {
    if (HAS_REFLECTION) return textureLod(sampler2D(reflection, linear_clamp), reflection_uv(point.uv + shift, point.position), 0.0).rgb;
    vec3 ray = reflect(-point.to_eye, point.normal);
    ray -= 2.0 * plane.equation.xyz * min(dot(ray, plane.equation.xyz), 0.0);
    return storable(environment_radiance(ray) * view.exposure);
}

// `gap` is how far the water is from the land.
vec3 with_foam(vec3 color, WaterPoint point, float gap, vec3 white) {
    float out_from_shore = min(gap / water.foam, 4.0);
    if (!IS_TOON) {
        // Threads run where the waves, shrunk, cross zero. They thicken toward the land.
        const float SHRUNK = 3.0;
        vec2 place = SHRUNK * (vec4(point.position, 1.0) * mat2x4(water.wave_axes[0], water.wave_axes[1])) + 0.03 * point.swell;
        vec4 fine = unpack_waves(texture(sampler2D(waves, linear_repeat), place));
        float density = saturate(1.0 - out_from_shore * (1.0 + point.swell));
        float thread = min(abs(fine.z), abs(fine.w)) + 0.25 * fine.y + 0.06;
        return mix(color, white, saturate(4.0 * (0.55 * square(density) - thread)) * saturate(3.0 * density) * saturate(30.0 * out_from_shore));
    }
    // A collar, and a broken ring outside it.
    float edge = out_from_shore * (1.0 + 1.2 * point.swell);
    float collar = 0.5 - edge, ring = 0.1 + 0.5 * min(point.swell + 0.3 * point.chop, 0.0) - abs(edge - 0.9);
    float is_near = step(out_from_shore, 3.0), line = crisp(collar + 1.2 * min(fwidth(edge), 0.15));
    color = mix(color, water.ink.rgb, water.ink.a * line * is_near);
    return mix(color, white, crisp(max(collar, ring)) * is_near);
}

// Snell's window, and total internal reflection around it.
vec3 from_below(WaterPoint point, vec3 above) {
    float fresnel = water_fresnel(saturate(dot(point.normal, point.to_eye)), WATER_IOR);
    return mix(above, storable(point.color * daylight(-plane.equation.xyz) * view.exposure), fresnel);
}

vec3 water_color(WaterPoint point) {
    vec3 up = plane.equation.xyz;
    float stored_depth = textureLod(sampler2D(beyond_depth, nearest_clamp), beyond_uv(point.uv), 0.0).x;
    float depth = max(depth_under_plane(point.uv, stored_depth), 0.0);

    // A wave that tilts toward the eye moves the lookups up and down. No push is longer than the water is deep,
    // so a reflection stays joined to what casts it.
    float max_shift = min(min(water.distortion, depth), MAX_DISTORTION * half_height_at(point.position));
    vec2 shift = uv_step(point.position, (point.push + up * dot(point.push, point.to_eye) * 0.5) * max_shift);
    vec4 below = refracted(point.uv, -shift, depth);
    if (IS_UNDERWATER) return mix(below.rgb, from_below(point, below.rgb) + point.emission, point.coverage);

    LightSum light = light_at(point);
    vec3 white = storable(light.on_white * view.exposure);
    vec3 body = mix(point.color * white, below.rgb, transmittance(point, below.a));
    vec3 color = mix(body, reflected(point, shift), water_fresnel_weight(point)) + storable(light.glitter * view.exposure);

    // Before a wall the ray's own length tells the gap better than its depth does.
    float gap = depth * max(1.0, 0.4 / max(dot(up, point.to_eye), 0.02));
    if (IS_TOON) color += 0.5 * white * exp2(0.4 * water.log_tint) * crisp(min(5.0 * water.waves, 1.0) * (point.chop + point.swell) - CREST);
    else color = mix(below.rgb, color, smoothstep(0.0, water.shore + 1e-20, gap));
    if (HAS_FOAM) color = with_foam(color, point, gap, FOAM_ALBEDO * white);
    return mix(below.rgb, color + point.emission, point.coverage);
}

void write_water(WaterPoint point) {
    radiance = vec4(storable(water_color(point)), 1.0);
    words = uvec4(uvec2(pack_normal(plane.equation.xyz, 0.0)), 0, ID_INSTANCE | ID_NO_INK | SHADING_UNLIT << ID_SHADING_SHIFT);
}
