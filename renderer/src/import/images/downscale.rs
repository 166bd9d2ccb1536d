//! Downscales an image to the largest texture that the device has.

use glam::Vec4;
use half::f16;

use super::Levels;
use crate::import::ErrorKind;
use crate::import::error::Result;
use crate::scene::TextureFormat;

/// Drops the largest mip levels, and then averages pixels along whichever side is still too long.
pub(super) fn fit(picture: &mut Levels, max_side: u32) -> Result<()> {
    let is_too_large = |picture: &Levels| picture.size.iter().any(|&side| side > max_side);
    while is_too_large(picture) && picture.levels.len() > 1 {
        picture.levels.remove(0);
        picture.size = picture.size.map(|side| (side / 2).max(1));
    }
    if !is_too_large(picture) {
        return Ok(());
    }
    let (from, to) = (picture.size, picture.size.map(|side| side.div_ceil(side.div_ceil(max_side))));
    let bytes = &picture.levels[0];
    picture.levels[0] = match picture.format {
        TextureFormat::Rgba8 => {
            let read = |i: usize| Vec4::from(bytes.as_chunks::<4>().0[i].map(f32::from));
            averaged(from, to, read).flat_map(|mean| (mean + 0.5).as_u8vec4().to_array()).collect()
        }
        TextureFormat::Rgba16Float => {
            let number = |i: usize| f16::from_le_bytes(bytes.as_chunks().0[i]).to_f32();
            let read = |i: usize| Vec4::from(std::array::from_fn(|channel| number(4 * i + channel)));
            super::halves(&averaged(from, to, read).flat_map(<[f32; 4]>::from).collect::<Vec<_>>(), 4, 1.0)
        }
        TextureFormat::Bc7 => {
            return Err(
                ErrorKind::Unsupported.because("it is BC7 with no mip level small enough for the device")
            );
        }
    };
    picture.size = to;
    Ok(())
}

fn averaged(from: [u32; 2], to: [u32; 2], read: impl Fn(usize) -> Vec4) -> impl Iterator<Item = Vec4> {
    let (from, to) = (from.map(|side| side as usize), to.map(|side| side as usize));
    let span = move |axis: usize, i: usize| i * from[axis] / to[axis]..(i + 1) * from[axis] / to[axis];
    (0..to[0] * to[1]).map(move |i| {
        let (columns, rows) = (span(0, i % to[0]), span(1, i / to[0]));
        let count = (columns.len() * rows.len()) as f32;
        rows.flat_map(|y| columns.clone().map(move |x| y * from[0] + x)).map(&read).sum::<Vec4>() / count
    })
}
