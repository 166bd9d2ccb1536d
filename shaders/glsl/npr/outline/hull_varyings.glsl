// What a hull's fragments get besides `gbuffer/varyings.glsl`.

layout(location = 8) VARYING vec4 v_ink;
// How far the surface's color multiplies the ink, and the painted width.
layout(location = 9) VARYING vec2 v_tint_and_width;
