// Charts: flat coordinates that stick to a surface, and how they run across the screen. Patterns are drawn in them.

struct Chart {
    vec2 place;
    // The change of `place` to the next pixel across, and to the next down.
    mat2 gradients;
};

// Box projection along the normal's largest axis. The bias keeps a face at 45° from flickering between two.
Chart box_chart(vec3 point, mat2x3 gradients, vec3 normal) {
    vec3 size = abs(normal) * vec3(1.0, 1.13, 1.06);
    mat3x2 flatten = size.y >= max(size.x, size.z) ? mat3x2(1, 0, 0, 0, 0, -1) : size.x > size.z ? mat3x2(0, 0, 0, 1, 1, 0) : mat3x2(1, 0, 0, 1, 0, 0);
    return Chart(flatten * point, flatten * gradients);
}

// The gradients keep the upper halves of their floats. All zeros stand for no chart.
uvec4 pack_chart(Chart chart) {
    return uvec4(floatBitsToUint(chart.place), floatBitsToUint(chart.gradients[0]) >> 16 | floatBitsToUint(chart.gradients[1]) & 0xffff0000u);
}

Chart unpack_chart(uvec4 words) {
    return Chart(uintBitsToFloat(words.xy), mat2(uintBitsToFloat(words.zw << 16), uintBitsToFloat(words.zw & 0xffff0000u)));
}

// How much `dot(place, direction)` changes in one pixel, the way that it changes most.
float chart_slope(Chart chart, vec2 direction) { return max(length(direction * chart.gradients), 1e-20); }
