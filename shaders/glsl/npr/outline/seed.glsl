// The second channel of a seed: which pixel its line belongs to, at most two away along each axis, and whether it lies
// right beside an edge. That flag is so much the larger that a mean of seeds counts the flags.

const float BESIDE_EDGE = 1024.0;

float pack_owner(ivec2 offset, bool is_beside_edge) { return float(offset.x + 2 + 8 * (offset.y + 2)) + BESIDE_EDGE * float(is_beside_edge); }

ivec2 unpack_owner(float owner) { return (ivec2(int(owner), int(owner) >> 3) & 7) - 2; }
