// The colors of a debug view, which are those of its legend.
#include "lib/gbuffer.glsl"
#include "lib/srgb.glsl"

const uint SWATCH_COUNT = 8;

// Each is packed sRGB. A pass that draws meshes pushes a material before them.
layout(push_constant) uniform Push { uint draw_material; uvec4 low_swatches, high_swatches; };
layout(location = 0) out vec4 shown;

vec3 swatch(uint index) {
    index = min(index, SWATCH_COUNT - 1);
    return from_srgb(unpackUnorm4x8(index < 4 ? low_swatches[index % 4] : high_swatches[index % 4]).rgb);
}

// For 0, 1, 2, 3 to 4, 5 to 8, and so on.
vec3 swatch_of_count(uint count) { return swatch(count == 0 ? 0 : findMSB(count - 1) + 2); }

// Darkens what faces away a little, so that shapes show.
vec4 with_relief(vec3 color) {
    ivec2 pixel = ivec2(gl_FragCoord);
    return vec4(color * (0.5 + 0.5 * abs(dot(geometric_normal_at(pixel), view.forward))), 1.0);
}
