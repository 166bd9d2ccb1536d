// Octahedral encoding: unit vectors as points of the square from -1 to 1.
// Cigolle et al., "A Survey of Efficient Representations for Independent Unit Vectors", 2014.

vec2 signs(vec2 v) { return mix(vec2(-1.0), vec2(1.0), greaterThanEqual(v, vec2(0.0))); }

vec2 to_octahedral(vec3 direction) {
    vec3 p = direction / dot(abs(direction), vec3(1.0));
    return p.z >= 0.0 ? p.xy : (1.0 - abs(p.yx)) * signs(p.xy);
}

vec3 from_octahedral(vec2 p) {
    float z = 1.0 - abs(p.x) - abs(p.y);
    return normalize(vec3(p - max(-z, 0.0) * signs(p), z));
}
