// Regular patterns. They give coordinates, which a ramp turns into stripes, rings and joints.
#include "noise.glsl"

const uint GRADIENT_LINEAR = 0;
const uint GRADIENT_RADIAL = 1;

const uint BRICKS_ALONG = 0;
const uint BRICKS_UP = 1;
const uint BRICKS_RANDOM = 2;

Number gradient(Site site, uint kind) {
    vec3 direction = kind == GRADIENT_RADIAL ? normalize_or(site[0], vec3(0.0)) : vec3(1.0, 0.0, 0.0);
    return resolved(dot(direction, site[0]), direction, site);
}

// Lays a flat pattern on whichever side of a box the surface most nearly faces. Walls keep Y up.
Site flattened(Site site, vec3 normal) {
    vec3 facing = abs(normal);
    bool is_floor = facing.y > max(facing.x, facing.z), is_side = !is_floor && facing.x > facing.z;
    for (int i = 0; i < 3; i++) site[i] = is_floor ? site[i].xzy : is_side ? site[i].zyx : site[i];
    return site;
}

// Courses of `size`, each shifted against the last by a fraction of a brick. The joints lie at whole numbers.
Number bricks(Site site, vec2 size, float shift, uint kind, uint seed) {
    Number along = resolved(site[0].x / size.x, vec3(1.0 / size.x, 0.0, 0.0), site);
    Number up = resolved(site[0].y / size.y, vec3(0.0, 1.0 / size.y, 0.0), site);
    along.value += shift * floor(up.value);
    // A footprint that takes in several courses takes in their joints wherever they are.
    along.variance = UNIFORM_VARIANCE * square(smoothstep(0.5, 1.5, length(up.slope)));

    vec2 place = vec2(along.value, up.value), half_width = 0.5 * vec2(length(along.slope), length(up.slope));
    vec2 inside = saturate((0.5 - abs(fract(place) - 0.5)) / max(half_width, 1e-9)) * (1.0 - smoothstep(0.25, 0.75, half_width));
    Number own = Number(random_at(ivec3(floor(place), 0), seed).x, vec2(0.0), 0.0, 0.0);
    if (kind == BRICKS_RANDOM) return faded(own, inside.x * inside.y, 0.5, UNIFORM_VARIANCE, 0.0);
    return kind == BRICKS_UP ? up : along;
}
