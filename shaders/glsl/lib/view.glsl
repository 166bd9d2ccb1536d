// The view being drawn. "World" positions are relative to its eye, so that far-off scenes keep their precision.

layout(set = 1, binding = 0) uniform View {
    mat4 clip_from_world;
    mat4 world_from_clip;
    mat4 view_from_world;
    // What lies on its negative side is cut away.
    vec4 clip_plane;
    vec3 eye;
    // Radiance is multiplied by this before it is stored.
    float exposure;
    vec3 forward;
    uint is_orthographic;
    vec2 size;
    // Half the frustum's width and height: at distance 1 in perspective, at any distance otherwise.
    vec2 half_extent;
    // The shading of every lit material, or SHADING_OWN.
    uint style;
    float mip_bias;
    // The projection's offset in NDC, such as TAA's jitter.
    vec2 shift;
    // The layers that it shows, and those that cast shadows, bounce light and show in reflections.
    uint layers, shadow_layers;
} view;

// Depth is reversed, and in perspective 0 is infinitely far.
vec3 position_at(vec2 uv, float depth) {
    vec4 position = view.world_from_clip * vec4(uv * 2.0 - 1.0, depth, 1.0);
    return position.xyz / position.w;
}

// These select and do not branch: lavapipe 22 may compile a shader again in each frame if it branches on a uniform.
vec3 toward_eye(vec3 position) { return -mix(normalize(position), view.forward, bvec3(view.is_orthographic != 0)); }

// The frustum's size at that distance, over `half_extent`.
float spread_at(float distance) { return mix(distance, 1.0, view.is_orthographic != 0); }

vec3 ray_at(vec2 uv) { return -toward_eye(position_at(uv, 1.0)); }

// Half the height of the frustum at that position, in world units.
float half_height_at(vec3 position) {
    return view.half_extent.y * spread_at(dot(position, view.forward));
}
