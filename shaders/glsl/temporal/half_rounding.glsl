// A target may cut the low bits off, which over many samples would darken a mean.
vec4 rounded_to_half(vec4 value) { return uintBitsToFloat(floatBitsToUint(value) + 0x1000 & ~0x1fffu); }
