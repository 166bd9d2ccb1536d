#version 460
// Traces each pixel's camera ray, and compares what it hits with what the rasterizer left in the G-buffer.
#include "lib/trace.glsl"
#include "lib/gbuffer.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
// Whether it hit, how far the two differ, whether a shadow ray is stopped, and whether a ray that culls nothing hits a back.
layout(set = 2, binding = 0, rgba16f) writeonly uniform image2D found;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID);
    if (any(greaterThanEqual(pixel, imageSize(found)))) return;
    vec3 start = position_at((pixel + 0.5) / view.size, 1.0), face_normal;
    Ray ray = make_ray(start, -toward_eye(start), NO_END);
    RayHit unculled = trace(ray);
    ray.culls_back_faces = true;
    RayHit hit = trace(ray);
    float difference = float((hit.instance == NO_INSTANCE) != (depth_at(pixel) == 0.0));
    if (hit.instance != NO_INSTANCE && difference == 0.0) {
        Surface traced = evaluate_material(hit_point(ray, hit, face_normal)), drawn = surface_at(pixel);
        difference = float(hit.instance != instance_at(pixel)) + distance(start + hit.distance * ray.direction, drawn.position)
            + distance(traced.position, drawn.position) + distance(traced.normal, drawn.normal) + distance(traced.color, drawn.color);
    }
    // Rays that are not valid hit nothing.
    difference += float(is_occluded(make_ray(start, ray.direction * (pixel.x % 2 == 0 ? 0.0 : uintBitsToFloat(0x7fc00000)), NO_END)));
    ray.is_shadow = true;
    imageStore(found, pixel, vec4(hit.instance != NO_INSTANCE, difference, is_occluded(ray), unculled.instance != NO_INSTANCE && !unculled.is_front_face));
}
