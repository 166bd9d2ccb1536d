// Surface coordinates: a 2D parameterization that sticks to a surface, with its screen-space derivatives. Hatching and
// watercolor draw their patterns in it.

struct SurfaceCoords {
    vec2 place;
    // The change of `place` to the next pixel across, and to the next down.
    mat2 gradients;
};

// Box projection along the normal's largest axis. The bias keeps a face at 45° from flickering between two.
SurfaceCoords box_coords(vec3 point, mat2x3 gradients, vec3 normal) {
    vec3 size = abs(normal) * vec3(1.0, 1.13, 1.06);
    mat3x2 flatten = size.y >= max(size.x, size.z) ? mat3x2(1, 0, 0, 0, 0, -1) : size.x > size.z ? mat3x2(0, 0, 0, 1, 1, 0) : mat3x2(1, 0, 0, 1, 0, 0);
    return SurfaceCoords(flatten * point, flatten * gradients);
}

// The gradients keep the upper halves of their floats. All zeros stand for none.
uvec4 pack_coords(SurfaceCoords coords) {
    return uvec4(floatBitsToUint(coords.place), floatBitsToUint(coords.gradients[0]) >> 16 | floatBitsToUint(coords.gradients[1]) & 0xffff0000u);
}

SurfaceCoords unpack_coords(uvec4 words) {
    return SurfaceCoords(uintBitsToFloat(words.xy), mat2(uintBitsToFloat(words.zw << 16), uintBitsToFloat(words.zw & 0xffff0000u)));
}

// How much `dot(place, direction)` changes in one pixel, the way that it changes most.
float coords_slope(SurfaceCoords coords, vec2 direction) { return max(length(direction * coords.gradients), 1e-20); }
