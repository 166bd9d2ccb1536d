// The scene's materials, by slot.
#include "custom.glsl"
#pragma lavis_input(scene: SceneTables = materials)

const uint MAP_BASE_COLOR = 0;
const uint MAP_METALLIC_ROUGHNESS = 1;
const uint MAP_NORMAL = 2;
const uint MAP_OCCLUSION = 3;
const uint MAP_EMISSIVE = 4;
// What the G-buffer reads: those five, and MAP_UV_MASK.
const uint PLAIN_MAPS = 0x80001f;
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
// The rest have no descriptors of their own. They borrow those of layers, which a character cannot have, from MAP_COAT on.
const uint MAP_SHADE = 19;
const uint MAP_SHADING_SHIFT = 20;
const uint MAP_MATCAP = 21;
const uint MAP_RIM = 22;
const uint MAP_UV_MASK = 23;
const uint MAP_INK_COLOR = 24;
const uint MAP_INK_WIDTH = 25;
// This one borrows MAP_THICKNESS, and so shares a sampler only with MAP_UV_MASK.
const uint MAP_FACE_SHADOW = 26;
const uint MAPPING_COUNT = 27;
const uint BORROWED_MAP_OFFSET = MAP_SHADE - MAP_COAT;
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
// Cel shading that needs more than the G-buffer holds; see `character.glsl`.
const uint FEATURE_CHARACTER = 1u << 19;
const uint FEATURE_UV_ANIMATION = 1u << 20;
// It is blended in the order of its render queue, and not by depth peeling.
const uint FEATURE_QUEUED = 1u << 21;
// The vertex colors are the hull's, and not the surface's.
const uint FEATURE_VERTEX_INK = 1u << 22;
const uint FEATURE_LIT_INK = 1u << 23;
// The hull also goes round what is see-through.
const uint FEATURE_BLENDED_INK = 1u << 24;
const uint FEATURE_PROCEDURAL = 1u << 26;
const uint FEATURE_CUSTOM = 1u << 27;
// A general pipeline serves many materials. Its constants are the union of their bits, and each branches on its own.
const uint FEATURE_GENERAL = 1u << 28;
// The features that even a general pipeline is specialized for: the mesh's two, and those that bring code of their own.
const uint EXACT_FEATURES = 0xc0a0020;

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

// Points and directions are in the mesh's own space, except for `to_light`.
struct Character {
    vec3 head_center;
    float sphering;
    vec3 head_forward;
    float shift_scale;
    vec3 head_up;
    float directional_ambient;
    // 0 if it follows the sun.
    vec3 to_light;
    float shadow_offset;
    vec3 matcap;
    float hair_strands;
    vec3 hair_color;
    // In radians.
    float hair_latitude;
    float hair_width;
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
    // In the hull's thicknesses.
    float hull_depth_offset;
    // How far its coordinates have scrolled by now, and turned.
    vec3 uv_motion;
    Character character;
    Layers layers;
    Custom custom;
    Mapping mappings[MAPPING_COUNT];
};

layout(set = 1, binding = 2) readonly buffer Materials { Material materials[]; };
