// Calls `custom_vertex` in a user's NAME.vertex file, after morphing and skinning. The build puts this last.
#include "lib/math.glsl"
#include "lib/material/procedural/noise.glsl"

// In the mesh's own space. A change to `uv` or `color` is discarded.
struct Vertex {
    vec3 position;
    vec3 normal;
    vec3 tangent;
    vec2 uv;
    vec4 color;
};

void lavis_call_user(inout Vertex lavis_vertex, Custom lavis_custom);

// `attributes` is the first word of the vertex's coordinates and color among the sources.
void apply_custom(Custom custom, uint attributes, inout vec3 position, inout vec3 normal, inout vec3 welded_normal, inout vec3 tangent) {
    vec3 before = normalize_or(normal, vec3(0.0, 1.0, 0.0));
    vec4 color = vec4(unpackUnorm2x16(sources[attributes + 4]), unpackUnorm2x16(sources[attributes + 5]));
    Vertex vertex = Vertex(position, before, normalize_or(tangent, vec3(1.0, 0.0, 0.0)), vector_at(attributes).xy, color);
    lavis_call_user(vertex, custom);
    position = vertex.position;
    normal = normalize_or(vertex.normal, before);
    welded_normal = normalize_or(welded_normal, before) + normal - before;
    tangent = vertex.tangent - normal * dot(normal, vertex.tangent);
}

#include "the user's file"

void lavis_call_user(inout Vertex lavis_vertex, Custom lavis_custom) { custom_vertex(lavis_vertex, lavis_custom); }
