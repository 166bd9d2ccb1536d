// Writes the G-buffer from a fragment shader, whose only output this is.
#include "gbuffer.glsl"

layout(location = 0) out uvec4 gbuffer_output;

// A new surface, of that instance or of NO_INSTANCE.
void write_gbuffer(Surface surface, uint instance) { gbuffer_output = pack_surface(surface, pack_instance(instance)); }

// A changed surface, which stays the instance, mirror or ink that it is at `pixel` of the G-buffer being read.
void rewrite_gbuffer(Surface surface, ivec2 pixel) {
    gbuffer_output = pack_surface(surface, id_at(pixel) & (ID_INSTANCE | ID_MIRROR | ID_NO_INK));
}
