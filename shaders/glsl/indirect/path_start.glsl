// Where a texel's path starts: on a surface of the G-buffer, or in a cell of the light volume.
#include "gather_inputs.glsl"
#include "gathered.glsl"
#include "lib/gbuffer.glsl"
#include "path_sequences.glsl"
#include "path_vertex.glsl"
#include "traced_lobes.glsl"
#include "volume_layout.glsl"

// The triangle's normal, from the depth of whichever neighbors lie most nearly in its plane.
vec3 face_normal_at(ivec2 pixel, Surface surface) {
    vec3 steps[2];
    for (int axis = 0; axis < 2; axis++) {
        vec3 offsets[2];
        for (int side = 0; side < 2; side++) {
            ivec2 other = pixel + ivec2(1 - axis, axis) * (1 - 2 * side);
            float depth = depth_at(clamp(other, ivec2(0), ivec2(view.size) - 1));
            offsets[side] = position_at((vec2(other) + 0.5) / view.size, max(depth, 1e-9)) - surface.position;
        }
        steps[axis] = abs(dot(offsets[0], surface.geometric_normal)) < abs(dot(offsets[1], surface.geometric_normal)) ? offsets[0] : -offsets[1];
    }
    vec3 to_eye = toward_eye(surface.position), normal = normalize_or(cross(normalize(steps[0]), normalize(steps[1])), to_eye);
    normal = faceforward(normal, -to_eye, normal);
    return dot(normal, surface.geometric_normal) > 0.7 ? normal : surface.geometric_normal;
}

bool has_lobe(ivec2 pixel) {
    Surface surface = surface_at(pixel);
    float fraction = traced_fraction(surface, roughest);
    bool has_matte = surface.shading != SHADING_UNLIT && (fraction < 1.0 || surface.metallic < 1.0);
    return depth_at(pixel) > 0.0 && (kind == GATHER_SPECULAR ? fraction > 0.0 : has_matte);
}

bool start_on_surface(ivec2 texel, out PathVertex at) {
    // If its own pixel has no use for a path, others of its square are tried, so that a wire against the sky gets one.
    ivec2 pixel;
    bool is_wanted = false, is_glossy = kind == GATHER_SPECULAR;
    int side = int(stride + 0.5);
    for (int i = 0; i < side && !is_wanted; i++) {
        pixel = pixel_of_texel(texel, stride, (phase + i * ivec2(1, side - 1)) % side);
        is_wanted = has_lobe(pixel);
    }
    Surface surface = surface_at(pixel);
    vec3 normal = is_glossy ? surface.normal : surface.geometric_normal, face_normal = face_normal_at(pixel, surface);
    imageStore(guides, texel, is_wanted ? pack_guide(surface.position, normal, is_glossy ? surface.roughness : float(surface.shading == SHADING_TOON)) : NO_GUIDE);
    // A level of detail may lie a little inside the surface that rays see. In a tiny picture a pixel is too far to go.
    const float MIN_ROWS = 360.0;
    float pixel_width = texel_width(surface.position, 1) * min(view.size.y / MIN_ROWS, 1.0), margin = 1e-5 * largest(abs(surface.position + view.eye));
    vec3 to_eye = toward_eye(surface.position), position = surface.position + (0.5 * face_normal + to_eye) * pixel_width + face_normal * margin;
    at = PathVertex(position, normal, face_normal, to_eye, surface.roughness, is_glossy);
    return is_wanted;
}

// A random point of the cell, brought before whatever hides it so that it is never in another room.
PathVertex start_in_air(ivec2 texel, inout uint bits) {
    vec3 cell = vec3(texel.x / LIGHT_VOLUME_PATHS, texel.y % LIGHT_VOLUME_ROWS, texel.y / LIGHT_VOLUME_ROWS);
    vec3 place = (cell + vec3(next_float(bits), next_float(bits), next_float(bits))) / LIGHT_VOLUME_SIZE;
    ivec2 pixel = min(ivec2(place.xy * view.size), ivec2(view.size) - 1);
    vec3 near = position_at((vec2(pixel) + 0.5) / view.size, 1.0), along = -toward_eye(near);
    float depth = light_volume_depth(volume_range, place.z), facing = dot(view.clip_plane.xyz, along);
    // A reflection's air starts at its mirror.
    if (facing > 0.0) depth = max(depth, dot(near - along * dot(view.clip_plane, vec4(near, 1.0)) / facing, view.forward) + 0.02 * volume_range.y);
    if (depth_at(pixel) > 0.0) {
        float surface = dot(position_at(pixel), view.forward);
        depth = min(depth, surface - 0.03 * min(abs(surface), half_height_at(position_at(pixel)) * 2.0));
    }
    vec3 position = near + along * max(depth - dot(near, view.forward), 0.0) / dot(along, view.forward);
    return PathVertex(position, vec3(0.0), vec3(0.0), -along, 1.0, false);
}
