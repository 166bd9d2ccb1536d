// DoF's near and far fields, at half resolution. Each value is premultiplied by its weight,
// so that filtering never mixes a sharp subject into the blur behind it.
//   far     radiance; the weight, which is the circle's radius as a fraction of the maximum
//   near    radiance; the weight, which is how much of the texel is blurred before the plane
//   extra   the near circle's radius; the far coverage; the near coverage; the widest circle in the texel
#include "circle_of_confusion.glsl"

// The weight of what is sharp. It counts only where nothing else is visible behind the near field.
const float FAINT = 1.0 / 512.0;

// From 0 where a pixel is sharp to 1 where half size can hold its blur.
float blurriness(float radius) { return smoothstep(0.5, 2.0, radius); }
