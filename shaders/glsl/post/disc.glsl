// Disc sampling on Vogel's spiral (1979), from the center outward.

const float GOLDEN_ANGLE = 2.39996323;

// The first `index + 1` of `count` points cover that fraction of the unit disc.
vec2 disc_point(uint index, uint count) {
    float angle = float(index) * GOLDEN_ANGLE;
    return sqrt((float(index) + 0.5) / float(count)) * vec2(cos(angle), sin(angle));
}
