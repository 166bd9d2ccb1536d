// PCG. Jarzynski and Olano, "Hash Functions for GPU Rendering", 2020.
uint pcg_hash(uint bits) {
    bits = bits * 747796405u + 2891336453u;
    bits = ((bits >> ((bits >> 28) + 4)) ^ bits) * 277803737u;
    return (bits >> 22) ^ bits;
}

// From 0 up to, but not including, 1.
float unit_float(uint bits) { return float(bits >> 8) / 16777216.0; }
