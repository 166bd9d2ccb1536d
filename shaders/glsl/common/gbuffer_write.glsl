// Writes the G-buffer.
#include "gbuffer.glsl"

layout(location = 0) out vec4 out_albedo;
layout(location = 1) out uvec2 out_normals;
layout(location = 2) out uint out_id;

void write_surface(Surface surface, uint id) {
    out_albedo = vec4(surface.color, surface.occlusion);
    out_normals = uvec2(pack_normal(surface.normal, surface.roughness), pack_normal(surface.geometric_normal, surface.metallic));
    out_id = id | surface.shading << ID_SHADING_SHIFT;
}
