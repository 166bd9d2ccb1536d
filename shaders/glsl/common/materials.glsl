// The scene's materials, by slot.

const uint MAP_BASE_COLOR = 0;
const uint MAP_METALLIC_ROUGHNESS = 1;
const uint MAP_NORMAL = 2;
const uint MAP_OCCLUSION = 3;
const uint MAP_EMISSIVE = 4;
const uint MAP_COUNT = 5;

// What a material needs of its pipeline.
const uint FEATURE_CUTOUT = 1u << 0;
const uint FEATURE_EMISSIVE = 1u << 1;
const uint FEATURE_MAPPING = 1u << 2;
const uint FEATURE_SPECULAR_GLOSSINESS = 1u << 3;
const uint FEATURE_MIRROR = 1u << 4;
const uint FEATURE_NO_NORMALS = 1u << 5;

// From a vertex's two sets of coordinates to a map's.
struct Mapping {
    vec4 linear;
    vec2 offset;
    uint second_uv;
};

struct Material {
    vec4 base_color;
    vec4 specular_glossiness;
    vec3 emissive;
    uint shading;
    float metallic;
    float roughness;
    float normal_scale;
    float occlusion_strength;
    float alpha_cutoff;
    Mapping mappings[MAP_COUNT];
};

layout(set = 1, binding = 2) readonly buffer Materials { Material materials[]; };
