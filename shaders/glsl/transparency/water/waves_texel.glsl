// Packs water's wave texture: the normal's tilt, then the distortion, each along u and v and from -1 to 1.

vec4 pack_waves(vec4 waves) { return (clamp(waves, -1.0, 1.0) * 127.0 + 128.0) / 255.0; }

vec4 unpack_waves(vec4 texel) { return (texel * 255.0 - 128.0) / 127.0; }
