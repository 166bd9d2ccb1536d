// The unit disc: samples on Vogel's spiral (1979), from the center outward, and a triangle to draw it in.

const float GOLDEN_ANGLE = 2.39996323;

// The first `index + 1` of `count` points cover that fraction of the unit disc.
vec2 disc_point(uint index, uint count) {
    float angle = float(index) * GOLDEN_ANGLE;
    return sqrt((float(index) + 0.5) / float(count)) * vec2(cos(angle), sin(angle));
}

// A corner, from 0 to 2, of the smallest triangle that holds the unit disc.
vec2 corner_round_disc(int corner) {
    return corner == 0 ? vec2(0.0, 2.0) : vec2(corner == 1 ? sqrt(3.0) : -sqrt(3.0), -1.0);
}
