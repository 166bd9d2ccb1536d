#version 460
// Projects the paths of each cell and its neighbors onto linear spherical harmonics, and blends them with history.
// Ramamoorthi and Hanrahan, "An Efficient Representation for Irradiance Environment Maps", 2001.
#include "gathered.glsl"
#include "volume_layout.glsl"

layout(local_size_x = 4, local_size_y = 4, local_size_z = 4) in;
layout(push_constant) uniform Push {
    mat4 previous_from_world;
    // The plane from which the last frame measured depth.
    vec4 previous_depth;
    vec2 range;
    vec2 previous_range;
    // 0 if there is no history.
    float max_frames;
    float exposure_change;
};
layout(set = 2, binding = 0) uniform texture2D light;
layout(set = 2, binding = 1) uniform texture2D open;
layout(set = 2, binding = 2) uniform texture2D directions;
layout(set = 2, binding = 3) uniform texture3D history;
layout(set = 2, binding = 4, rgba16f) uniform writeonly image3D volume;

void main() {
    ivec3 cell = ivec3(gl_GlobalInvocationID);
    // What came from surfaces, and what from the environment.
    vec3 bounced = vec3(0.0), sky = vec3(0.0), toward_bounced = vec3(0.0), toward_sky = vec3(0.0), toward_open = vec3(0.0);
    float escaped = 0.0, total = 0.0;
    for (int i = 0; i < 27 * LIGHT_VOLUME_PATHS; i++) {
        int neighbor = i / int(LIGHT_VOLUME_PATHS);
        ivec3 offset = ivec3(neighbor % 3, neighbor / 3 % 3, neighbor / 9) - 1, other = clamp(cell + offset, ivec3(0), ivec3(LIGHT_VOLUME_SIZE) - 1);
        ivec2 texel = ivec2(other.x * LIGHT_VOLUME_PATHS + i % LIGHT_VOLUME_PATHS, other.y + other.z * LIGHT_VOLUME_ROWS);
        float weight = exp2(-dot(vec3(offset), vec3(offset)));
        vec4 path = texelFetch(light, texel, 0), unblocked = texelFetch(open, texel, 0);
        vec3 direction = texelFetch(directions, texel, 0).xyz, radiance = path.rgb * weight;
        float is_sky = unblocked.w, seen = is_sky * weight * saturate(path.w / max(luminance(unblocked.rgb), 1e-10));
        bounced += radiance * (1.0 - is_sky);
        sky += radiance * is_sky;
        toward_bounced += direction * luminance(radiance) * (1.0 - is_sky);
        toward_sky += direction * luminance(radiance) * is_sky;
        toward_open += direction * seen;
        escaped += seen;
        total += weight;
    }
    float fraction = control_weight(escaped / total) / max(escaped / total, 1e-6);
    // A matte face's light is the mean radiance, and twice its mean along the normal.
    vec4 parts[3] = vec4[](
        vec4(bounced + sky * (1.0 - fraction), escaped * fraction) / total,
        vec4(2.0 * (toward_bounced + toward_sky * (1.0 - fraction)) / total, 0.0),
        vec4(2.0 * toward_open * fraction / total, 0.0));

    vec3 place = (vec3(cell) + 0.5) / LIGHT_VOLUME_SIZE, near = position_at(place.xy, 1.0), along = -toward_eye(near);
    vec4 position = vec4(near + along * (light_volume_depth(range, place.z) - dot(near, view.forward)) / dot(along, view.forward), 1.0);
    vec3 before = light_volume_place(previous_range, previous_from_world * position, dot(previous_depth, position));
    // What was outside the last frame's volume keeps a little of its edge.
    float trust = largest(abs(vec3(before.xy - 0.5, 0.0))) > 0.5 ? 0.5 : 1.0;
    float frames = max_frames > 0.0 ? min(read_light_volume(history, before, 1).w * trust + 1.0, max_frames) : 1.0;
    for (int part = 0; part < LIGHT_VOLUME_PARTS; part++) {
        vec4 value = parts[part];
        if (frames > 1.0) value = mix(read_light_volume(history, before, part) * vec4(vec3(part < 2 ? exposure_change : 1.0), 1.0), value, 1.0 / frames);
        imageStore(volume, cell + ivec3(part * LIGHT_VOLUME_COLUMNS, 0, 0), clamp(part == 1 ? vec4(value.xyz, frames) : value, -BRIGHTEST, BRIGHTEST));
    }
}
