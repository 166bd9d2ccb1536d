// The surfaces around a pixel. The four pixels of a quad each read a quarter of them and trade the rest
// through derivatives, which takes 4 reads in place of 9, or 9 in place of 25.
// Penner, "Shader Amortization using Pixel Quad Message Passing", GPU Pro 2, 2011.
#extension GL_EXT_control_flow_attributes : require
#include "inked_surfaces.glsl"

const int MAX_RADIUS = 2;
layout(constant_id = 0) const int RADIUS = 1;

struct Neighbor {
    vec3 normal;
    float depth;
    // Its slot plus one, which a float holds exactly; 0 where there is no surface.
    float instance;
};

Neighbor neighborhood[2 * MAX_RADIUS + 2][2 * MAX_RADIUS + 2];

// All offsets here count in this direction, away from the middle of the quad.
ivec2 outward() { return (ivec2(gl_FragCoord) & 1) * 2 - 1; }

#define neighbor(offset) neighborhood[(offset).y + MAX_RADIUS + 1][(offset).x + MAX_RADIUS + 1]

// The offset, cut short at the screen's border.
ivec2 clamped_offset(ivec2 offset) {
    ivec2 pixel = ivec2(gl_FragCoord);
    return (clamp(pixel + offset * outward(), ivec2(0), ivec2(view.size) - 1) - pixel) * outward();
}

Neighbor from_beside(Neighbor own) {
    float way = -outward().x;
    return Neighbor(own.normal + way * dFdxFine(own.normal), own.depth + way * dFdxFine(own.depth), own.instance + way * dFdxFine(own.instance));
}

Neighbor from_other_row(Neighbor own) {
    float way = -outward().y;
    return Neighbor(own.normal + way * dFdyFine(own.normal), own.depth + way * dFdyFine(own.depth), own.instance + way * dFdyFine(own.instance));
}

// Takes derivatives, so call it in uniform control flow.
void read_neighborhood() {
    [[unroll]] for (int y = 0; y <= RADIUS; y++) {
        [[unroll]] for (int x = 0; x <= RADIUS; x++) {
            ivec2 pixel = ivec2(gl_FragCoord) + clamped_offset(ivec2(x, y)) * outward();
            uvec2 words = ink_words_at(pixel);
            Neighbor own = Neighbor(unpack_normal(words.x), depth_at(pixel), words.y & ID_INSTANCE), beside = from_beside(own);
            neighbor(ivec2(x, y)) = own;
            neighbor(ivec2(-1 - x, y)) = beside;
            neighbor(ivec2(x, -1 - y)) = from_other_row(own);
            neighbor(ivec2(-1 - x, -1 - y)) = from_other_row(beside);
        }
    }
}
