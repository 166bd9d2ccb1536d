// Math helpers that every shader uses.

const float PI = 3.14159265;
// The largest radiance that is stored: a little under a half float's limit.
const float BRIGHTEST = 60000.0;

#define saturate(x) clamp(x, 0.0, 1.0)

float square(float x) { return x * x; }

float largest(vec3 v) { return max(v.x, max(v.y, v.z)); }

// Rec. 709.
float luminance(vec3 color) { return dot(color, vec3(0.2126, 0.7152, 0.0722)); }

vec3 normalize_or(vec3 v, vec3 fallback) {
    float length_squared = dot(v, v);
    return length_squared > 1e-30 ? v * inversesqrt(length_squared) : fallback;
}

// Finite and not negative, so that one bad value stays in its pixel.
vec3 storable(vec3 radiance) { return mix(clamp(radiance, 0.0, BRIGHTEST), vec3(0.0), isnan(radiance)); }
