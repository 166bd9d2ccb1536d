// The scene's materials, by slot.
#include "custom.glsl"
#pragma lavis_input(scene: SceneTables = materials)

const uint MAP_BASE_COLOR = 0;
const uint MAP_METALLIC_ROUGHNESS = 1;
const uint MAP_NORMAL = 2;
const uint MAP_OCCLUSION = 3;
const uint MAP_EMISSIVE = 4;
const uint PLAIN_MAPS = 0x1f;
const uint MAP_COAT = 5;
const uint MAP_SHEEN_COLOR = 6;
const uint MAP_SPECULAR = 7;
const uint MAP_IRIDESCENCE = 8;
const uint MAP_TRANSMISSION = 9;
const uint MAP_COAT_NORMAL = 10;
const uint MAP_ANISOTROPY = 11;
// Some devices have only 16 samplers, and the graph takes 4. So each of the rest shares with its layer's first map.
const uint MAP_SAMPLER_COUNT = 12;
const uint MAP_COAT_ROUGHNESS = 12;
const uint MAP_SHEEN_ROUGHNESS = 13;
const uint MAP_SPECULAR_COLOR = 14;
const uint MAP_IRIDESCENCE_THICKNESS = 15;
const uint MAP_THICKNESS = 16;
// These two share with the last two that have samplers.
const uint MAP_DIFFUSE_TRANSMISSION = 17;
const uint MAP_DIFFUSE_TRANSMISSION_COLOR = 18;
const uint MAP_COUNT = 19;
const uint SHARED_SAMPLER_OFFSET = MAP_COAT_ROUGHNESS - MAP_COAT;
// Every way to filter and to wrap.
const uint SAMPLING_COUNT = 108;
const uint SAMPLING_BITS = 7;

// What a material needs of its pipeline.
const uint FEATURE_CUTOUT = 1u << 0;
const uint FEATURE_EMISSIVE = 1u << 1;
const uint FEATURE_MAPPING = 1u << 2;
const uint FEATURE_SPECULAR_GLOSSINESS = 1u << 3;
const uint FEATURE_MIRROR = 1u << 4;
const uint FEATURE_NO_NORMALS = 1u << 5;
const uint FEATURE_COAT = 1u << 6;
const uint FEATURE_SHEEN = 1u << 7;
const uint FEATURE_SPECULAR = 1u << 8;
const uint FEATURE_IRIDESCENCE = 1u << 9;
const uint FEATURE_ANISOTROPY = 1u << 10;
const uint FEATURE_GLASS = 1u << 11;
const uint FEATURE_BLENDED_GLASS = 1u << 12;
const uint FEATURE_ROUGH_TRANSMISSION = 1u << 13;
const uint FEATURE_VOLUME = 1u << 14;
const uint FEATURE_DISPERSION = 1u << 15;
const uint FEATURE_DIFFUSE_TRANSMISSION = 1u << 16;
const uint LAYER_FEATURES = 0x1ffc0;
// The mesh shares its vertices, and each triangle has its own normal.
const uint FEATURE_FLAT = 1u << 17;
// The base color map's mip levels hold, in alpha, the fraction of its texels that pass the alpha test.
const uint FEATURE_COVERAGE_MIPS = 1u << 18;
const uint FEATURE_PROCEDURAL = 1u << 26;
const uint FEATURE_CUSTOM = 1u << 27;
// A general pipeline serves many materials. Its constants are the union of their bits, and each branches on its own.
const uint FEATURE_GENERAL = 1u << 28;
// Those that it holds exactly all the same: the mesh's two, and those that bring code of their own.
const uint EXACT_FEATURES = 0xc020020;

// From a vertex's two sets of coordinates to a map's.
struct Mapping {
    vec4 linear;
    vec2 offset;
    uint second_uv;
    // For bindless draws: the index of its image, and in the low bits that of its sampler.
    uint place;
};

// glTF's material extensions. `film` is iridescence and `grain` anisotropy: custom functions know them by those names.
struct Layers {
    vec3 specular_color;
    float specular;
    vec3 sheen_color;
    float sheen_roughness;
    // For each world unit.
    vec3 absorption;
    float thickness;
    vec2 film_thickness;
    // A cosine and a sine.
    vec2 grain_turn;
    float grain;
    float film;
    float film_ior;
    float ior;
    float coat;
    float coat_roughness;
    float coat_normal_scale;
    float transmission;
    float dispersion;
    vec3 diffuse_transmission_color;
    float diffuse_transmission;
};

struct Material {
    vec4 base_color;
    vec4 specular_glossiness;
    vec3 emissive;
    uint shading;
    float glow;
    float metallic;
    float roughness;
    float normal_scale;
    float occlusion_strength;
    float alpha_cutoff;
    // Bits of FEATURE_* and MAP_*.
    uint features;
    uint maps;
    // In pixels; see `vertex_position.glsl`.
    float lift;
    Layers layers;
    Custom custom;
    Mapping mappings[MAP_COUNT];
};

layout(set = 1, binding = 2) readonly buffer Materials { Material materials[]; };
