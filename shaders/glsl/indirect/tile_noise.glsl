// Interleaved sampling: offsets from 0 to 1 that differ within each 3x3 tile, so that a blur of that size
// averages all nine. From sample to sample they move along the R2 sequence (Roberts, 2018).
vec2 tile_noise(ivec2 pixel, uint sample_number) {
    ivec2 cell = pixel % 3;
    vec2 order = vec2(cell.x * 3 + (cell.x + cell.y) % 3, cell.y * 3 + (cell.x + 2 * cell.y) % 3);
    return fract((order + 0.5) / 9.0 + float(sample_number % 1024) * vec2(0.7548777, 0.5698403));
}
