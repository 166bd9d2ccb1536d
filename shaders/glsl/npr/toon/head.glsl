// What is shaded by the head as a whole and not by its triangles: sphered normals, and the highlight in the hair.
// Motomura, "GuiltyGearXrd's Art Style: The X Factor Between 2D and 3D", GDC 2015.
#include "lib/detail/hash.glsl"
#include "lib/material.glsl"
#include "toon_steps.glsl"

// In world axes, relative to the eye.
struct Head {
    vec3 center, left, up, forward;
};

Head head_at(SurfacePoint point) {
    vec4 joint[3] = appearances[appearance_row(point.instance)].head_joint;
    mat4x3 placed = instance_transform(point.instance);
    mat3 linear = mat3(placed) * linear_part(joint);
    vec3 forward = MATERIAL_AT(point).character.head_forward, up = MATERIAL_AT(point).character.head_up;
    return Head(
        placed * vec4(vec4(MATERIAL_AT(point).character.head_center, 1.0) * mat3x4(joint[0], joint[1], joint[2]), 1.0),
        normalize_or(linear * cross(up, forward), vec3(0.0)), normalize_or(linear * up, vec3(0.0)), normalize_or(linear * forward, vec3(0.0)));
}

// The coverage of a ring round the head, made of pointed strokes of uneven length. Like a real highlight it slides
// toward the eye's latitude, and it tapers to nothing before the silhouette.
float hair_band(SurfacePoint point, Head head, vec3 to_eye) {
    const float SLIDE = 0.3, SOLID_PART = 0.3, SHORTEST_STROKE = 0.35;
    vec3 offset = point.position - head.center, outward = normalize_or(offset, head.up);
    float strands = MATERIAL_AT(point).character.hair_strands;
    float latitude = asin(clamp(dot(outward, head.up), -1.0, 1.0));
    float above = latitude - MATERIAL_AT(point).character.hair_latitude - SLIDE * dot(to_eye, head.up);
    float taper = smoothstep(0.1, 0.7, dot(outward, to_eye));
    float half_width = 0.5 * MATERIAL_AT(point).character.hair_width * taper;
    // In radians.
    float pixel = sqrt(0.5 * squared_change(point.position_gradients) / max(dot(offset, offset), 1e-30));

    float along = (atan(dot(outward, head.left), dot(outward, head.forward) + 1e-9) / (2.0 * PI) + 0.5) * strands;
    float stroke = mix(SHORTEST_STROKE, 1.0, unit_float(pcg_hash(2 * uint(along) + uint(above > 0.0))));
    float tooth = stroke * (1.0 - abs(2.0 * fract(along) - 1.0));
    // Strokes that are finer than two pixels merge into their mean.
    float strands_in_pixel = pixel * strands / (2.0 * PI * max(cos(latitude), 0.05));
    tooth = strands > 0.0 ? mix(tooth, 0.25 * (1.0 + SHORTEST_STROKE), smoothstep(0.3, 0.6, strands_in_pixel)) : 1.0;
    float reach = half_width * mix(SOLID_PART, 1.0, tooth), edge = pixel + half_width * min(strands_in_pixel, 0.3);
    return soft_step(above + reach, edge) - soft_step(above - reach, edge);
}
