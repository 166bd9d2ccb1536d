//! Mip levels for a base color map whose alpha counts. A plain average would thin out foliage, and would tint what is
//! seen with the color of what is not.

use std::sync::LazyLock;

use glam::{Vec3, Vec4};
use rayon::prelude::*;

use super::{Alpha, Material};

/// How a material reads its base color map's alpha.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum AlphaUse {
    Blend,
    /// With the least byte that passes, which is over 255 if none can.
    Mask(u16),
}

impl AlphaUse {
    pub fn of(material: &Material) -> Option<Self> {
        match material.alpha {
            Alpha::Opaque => None,
            Alpha::Blend => Some(Self::Blend),
            Alpha::Mask(cutoff) => Some(Self::Mask((255.0 * cutoff / material.base_color.w).ceil() as u16)),
        }
    }

    fn coverage(self, alpha: u8) -> f32 {
        match self {
            Self::Blend => f32::from(alpha) / 255.0,
            Self::Mask(least) => f32::from(u16::from(alpha) >= least),
        }
    }
}

/// One level, as linear color times coverage, and coverage.
struct Level {
    size: [usize; 2],
    texels: Vec<Vec4>,
}

static LINEAR: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|byte| super::srgb::to_linear(byte as f32 / 255.0)));

/// All levels from an RGBA8 picture; `None` if all of it is seen, or none. A coarser level's alpha is its coverage,
/// and a texel that covers nothing has the color of the nearest that do.
pub(crate) fn alpha_mips(size: [u32; 2], bytes: &[u8], alpha: AlphaUse) -> Option<Vec<Vec<u8>>> {
    let (size, stored) = (size.map(|side| side as usize), bytes.as_chunks::<4>().0);
    let has = |test: fn(f32) -> bool| stored.iter().any(|texel| test(alpha.coverage(texel[3])));
    if !(has(|coverage| coverage < 1.0) && has(|coverage| coverage > 0.0)) || size == [1; 2] {
        return None;
    }
    let linear = &*LINEAR;
    let mut levels = vec![halved(size, |index| {
        let [r, g, b, a] = stored[index];
        Vec4::new(linear[r as usize], linear[g as usize], linear[b as usize], 1.0) * alpha.coverage(a)
    })];
    while let Some(finer) = levels.last().filter(|level| level.size != [1; 2]) {
        levels.push(halved(finer.size, |index| finer.texels[index]));
    }

    let mut encoded: Vec<([usize; 2], Vec<[u8; 4]>)> = Vec::new();
    let inherited =
        |encoded: &[([usize; 2], Vec<[u8; 4]>)], [width, height]: [usize; 2], index: usize, alpha| {
            let Some(([columns, rows], coarser)) = encoded.last() else { return [0, 0, 0, alpha] };
            let [r, g, b, _] =
                coarser[index / width * rows / height * columns + index % width * columns / width];
            [r, g, b, alpha]
        };
    for Level { size, texels } in levels.into_iter().rev() {
        let encode = |(index, texel): (usize, &Vec4)| match texel.w {
            0.0 => inherited(&encoded, size, index, 0),
            coverage => to_bytes(texel.truncate() / coverage, coverage),
        };
        let bytes = texels.par_iter().enumerate().map(encode).collect();
        encoded.push((size, bytes));
    }
    let filled = |(index, texel): (usize, &[u8; 4])| {
        if texel[3] == 0 { inherited(&encoded, size, index, 0) } else { *texel }
    };
    let finest: Vec<_> = stored.par_iter().enumerate().map(filled).collect();
    Some(
        [finest]
            .into_iter()
            .chain(encoded.into_iter().rev().map(|(_, level)| level))
            .map(Vec::into_flattened)
            .collect(),
    )
}

fn halved(finer: [usize; 2], read: impl Fn(usize) -> Vec4 + Sync) -> Level {
    let size = finer.map(|side| (side / 2).max(1));
    let span = |axis: usize, at: usize| at * finer[axis] / size[axis]..(at + 1) * finer[axis] / size[axis];
    let mean = |index: usize| {
        let (columns, rows, mut sum) = (span(0, index % size[0]), span(1, index / size[0]), Vec4::ZERO);
        let count = (columns.len() * rows.len()) as f32;
        rows.for_each(|row| columns.clone().for_each(|column| sum += read(row * finer[0] + column)));
        sum / count
    };
    Level { size, texels: (0..size[0] * size[1]).into_par_iter().map(mean).collect() }
}

fn to_bytes(color: Vec3, coverage: f32) -> [u8; 4] {
    let encoded = color.map(super::srgb::to_srgb);
    (encoded.extend(coverage) * 255.0 + 0.5).as_u8vec4().to_array()
}
