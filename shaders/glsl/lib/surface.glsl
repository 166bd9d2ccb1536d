// A point that is ready to be lit, whether it came from the G-buffer or straight from a material.

const uint SHADING_PBR = 0;
const uint SHADING_TOON = 1;
const uint SHADING_UNLIT = 2;
const uint SHADING_OWN = 3;
// A dielectric's F0: its reflectance at normal incidence.
const float DIELECTRIC_REFLECTANCE = 0.04;

struct Surface {
    vec3 position;
    vec3 normal;
    // The vertices' normal, before any map.
    vec3 geometric_normal;
    vec3 color;
    float alpha;
    float roughness;
    float metallic;
    float occlusion;
    uint shading;
    // Toon shading looks up the material's own parameters by it.
    uint material_slot;
};
