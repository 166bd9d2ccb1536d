// The normal matrix, by cofactors.
#include "lib/math.glsl"

// The inverse transpose up to a positive factor. Unlike the inverse, it exists when one axis has no size.
mat3 normal_matrix(mat3 m) {
    m *= 1.0 / max(largest(abs(m[0]) + abs(m[1]) + abs(m[2])), 1e-30);
    mat3 cofactors = mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    return dot(m[0], cofactors[0]) < 0.0 ? -cofactors : cofactors;
}
