// What hatching and watercolor share: which pixels are theirs, the surface coordinates under each, and the picture as it
// would be shown.
#include "lib/gbuffer.glsl"
#include "lib/scene.glsl"
#include "surface_coords.glsl"

layout(constant_id = 0) const bool COVERS_ALL = true;
layout(constant_id = 1) const bool HAS_POSED_COORDS = false;
// See `pack_for_ink`.
layout(constant_id = 3) const bool IS_PACKED_FOR_INK = false;
layout(push_constant) uniform Push {
    // The size in uv of one of the pixels that the settings count in.
    vec2 unit;
    uint covers_water;
};
layout(set = 2, binding = 0) uniform texture2D picture;
layout(set = 2, binding = 1) uniform utexture2D posed_coords;
// By material: whether it is drawn in this style.
layout(set = 2, binding = 2) readonly buffer CoveredMaterials { uint covered_materials[]; };
layout(set = 2, binding = 3) uniform Metered { float gain; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 radiance;

ivec2 surface_pixel() { return clamp(ivec2(uv * view.size), ivec2(0), ivec2(view.size) - 1); }

uint id_under(ivec2 pixel) { return IS_PACKED_FOR_INK ? words_at(pixel).y : id_at(pixel); }

vec3 normal_under(ivec2 pixel) { return IS_PACKED_FOR_INK ? unpack_normal(words_at(pixel).x) : geometric_normal_at(pixel); }

bool is_covered(uint id) {
    if (COVERS_ALL) return true;
    if ((id & ID_INSTANCE) == ID_INSTANCE) return covers_water != 0 && (id & (ID_NO_INK | ID_MIRROR)) == ID_NO_INK;
    uint instance = unpack_instance(id);
    return instance < instances.length() && covered_materials[min(instance_material(instance), covered_materials.length() - 1)] != 0;
}

// Mercator's projection: it keeps angles, and after one turn a pattern meets itself.
SurfaceCoords sky_coords() {
    if (view.is_orthographic != 0) return SurfaceCoords(uv / unit * vec2(1.0, -1.0), mat2(1.0, 0.0, 0.0, -1.0));
    vec3 ray = ray_at(uv);
    mat3 axes = transpose(mat3(view.view_from_world));
    vec2 pixel = 2.0 * view.half_extent * unit * dot(ray, view.forward);
    float level = max(length(ray.xz), 1e-4);
    vec3 east = vec3(-ray.z, 0.0, ray.x) / level, north = cross(east, ray);
    mat2 gradients = transpose(mat2x3(east, north)) * mat2x3(axes[0] * pixel.x, -axes[1] * pixel.y) / level;
    return SurfaceCoords(vec2(atan(ray.x, -ray.z + 1e-20), asinh(ray.y / level)) / (2.0 * PI), gradients / (2.0 * PI));
}

// In the object's own space, without its unequal scales.
SurfaceCoords rigid_coords(ivec2 pixel, uint instance) {
    const float MAX_GRAZING = 0.02;
    vec3 position = position_at(pixel), normal = normal_under(pixel), to_eye = toward_eye(position);
    // A step across the screen, slid along the view ray onto the surface.
    mat3 axes = transpose(mat3(view.view_from_world));
    vec2 step = 2.0 * view.half_extent * unit * spread_at(dot(position, view.forward));
    mat2x3 gradients = mat2x3(axes[0] * step.x, -axes[1] * step.y);
    float facing = dot(normal, to_eye);
    gradients -= outerProduct(to_eye, normal * gradients) / (facing < 0.0 ? min(facing, -MAX_GRAZING) : max(facing, MAX_GRAZING));
    if (instance >= instances.length()) return box_coords(position + view.eye, gradients, normal);
    mat4x3 transform = instance_transform(instance);
    vec3 scales = max(vec3(length(transform[0]), length(transform[1]), length(transform[2])), 1e-15);
    scales *= largest(scales);
    mat3 to_object = transpose(mat3(transform[0] / scales.x, transform[1] / scales.y, transform[2] / scales.z));
    return box_coords(to_object * (position - transform[3]), to_object * gradients, to_object * normal);
}

// At the middle of the pixel being drawn, which need not be that of the G-buffer's. Its pixels are `unit`s.
SurfaceCoords coords_at(ivec2 pixel, uint id) {
    if (depth_at(pixel) == 0.0) return sky_coords();
    SurfaceCoords coords = rigid_coords(pixel, unpack_instance(id));
    if (HAS_POSED_COORDS) {
        uvec4 words = texelFetch(posed_coords, pixel, 0);
        if (words.zw != uvec2(0)) {
            coords = unpack_coords(words);
            coords.gradients *= unit.y * view.size.y;
        }
    }
    coords.place += coords.gradients * ((uv - (pixel + 0.5) / view.size) / unit);
    return coords;
}

// From 0 to 1, in even steps to the eye. What is too bright for the paper keeps its hue.
vec3 shown(vec4 covered) {
    vec3 color = storable(covered.rgb) * gain / max(covered.a, 1e-3);
    return sqrt(color / max(largest(color), 1.0));
}

// The reverse. The paper's white does not depend on the exposure.
vec4 as_radiance(vec3 color, float coverage) { return vec4(storable(color * color / gain), 1.0) * coverage; }
