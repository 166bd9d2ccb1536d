//! A photo made into a tile.

use image::imageops::{self, FilterType};
use image::{Rgba, Rgba32FImage};
use lavis::glam::{UVec2, Vec4};

/// Takes a little more of the photo than the tile, and fades what lies past each far edge into the near one.
/// So the pixels on both sides of a border were neighbors in the photo.
pub fn seamless(photo: Rgba32FImage, size: Option<[u32; 2]>, overlap: f32) -> Rgba32FImage {
    let own = [photo.width(), photo.height()];
    let (size, photo) = match size {
        Some(size) => (size, filled(&photo, size.map(|side| side + (side as f32 * overlap).ceil() as u32))),
        None => (own.map(|side| ((side as f32 / (1.0 + overlap)) as u32).max(1)), photo),
    };
    let wrapped_across = fold(&photo, size[0]);
    imageops::rotate90(&fold(&imageops::rotate270(&wrapped_across), size[1]))
}

/// The middle of the photo at that size, unstretched. It is cut first, so that a thin tile needs little memory.
fn filled(photo: &Rgba32FImage, [width, height]: [u32; 2]) -> Rgba32FImage {
    let (own, wanted) = (UVec2::from(photo.dimensions()), UVec2::new(width, height).as_vec2());
    let part = (wanted * (own.as_vec2() / wanted).min_element()).round().as_uvec2().clamp(UVec2::ONE, own);
    let corner = (own - part) / 2;
    let middle = imageops::crop_imm(photo, corner.x, corner.y, part.x, part.y).to_image();
    imageops::resize(&middle, width, height, FilterType::CatmullRom)
}

/// Fades the columns past `width` into the first ones.
fn fold(photo: &Rgba32FImage, width: u32) -> Rgba32FImage {
    let band = photo.width() - width;
    let at = |x, y| Vec4::from(photo.get_pixel(x, y).0);
    // Detail is what differs from its surroundings; on this scale a gradient is not detail.
    let coarse = imageops::fast_blur(photo, (band as f32 / 8.0).max(1.0));
    let mean = |x, y| Vec4::from(coarse.get_pixel(x, y).0);
    Rgba32FImage::from_fn(width, photo.height(), |x, y| {
        if x >= band {
            return *photo.get_pixel(x, y);
        }
        let t = (x as f32 + 0.5) / band as f32;
        let near = t * t * (3.0 - 2.0 * t);
        let blend = at(x + width, y).lerp(at(x, y), near);
        let base = mean(x + width, y).lerp(mean(x, y), near);
        // A plain blend of two unrelated pictures loses contrast; dividing by the weights' norm restores it.
        let restored = base + (blend - base) / near.hypot(1.0 - near);
        Rgba(restored.to_array())
    })
}
