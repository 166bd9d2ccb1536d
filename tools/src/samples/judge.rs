//! Judges a driver's picture by what Vulkan allows it.
//!
//! A driver may round colors either way, snap vertices to a sixteenth of a pixel, and weigh a filter's taps coarsely.
//! Each of those gives a pixel a color that its neighbors in the reference span, or nearly. Only the rest is an error.

use std::{fmt, path::Path};

use anyhow::Result;
use image::{Rgb, RgbImage};

use crate::{compare::pictures, files::Output};

/// In steps of a byte: one for the reference's driver and one for the other.
const ROUNDING: i32 = 2;
/// In pixels. A small fault is lost in the mean of a whole picture, but not in that of a tile.
const TILE: usize = 12;
/// A tile may have this many times the whole picture's tolerance.
const TILE_TOLERANCES: f32 = 10.0;

/// Mean FLIP errors, of what is left after those allowances.
pub struct Errors {
    whole: f32,
    worst_tile: f32,
    corner: [usize; 2],
}

impl Errors {
    /// It also writes a map of them.
    pub fn of(reference: &Path, picture: &Path, map: &Path) -> Result<Self> {
        let (reference, picture) = (pictures::flattened(reference)?, pictures::flattened(picture)?);
        pictures::check_sizes(&reference, &picture)?;
        let errors = pictures::flip(&reference, &with_allowances(&reference, &picture))?;
        Output::claim(map)?.write_picture(&pictures::error_map(&errors)?, image::ImageFormat::Png)?;

        let (errors, [width, height]) =
            (errors.to_vec(), [picture.width(), picture.height()].map(|side| side as usize));
        let mean = |[left, top]: [usize; 2], [across, down]: [usize; 2]| {
            let rows = errors.chunks(width).skip(top).take(down);
            rows.map(|row| row[left..][..across].iter().sum::<f32>()).sum::<f32>() / (across * down) as f32
        };
        // Tiles overlap, so that no fault is split among four.
        let tile = [width, height].map(|side| side.min(TILE));
        let corners = (0..=height - tile[1])
            .step_by(TILE / 4)
            .flat_map(|y| (0..=width - tile[0]).step_by(TILE / 4).map(move |x| [x, y]));
        let (worst_tile, corner) = corners
            .map(|corner| (mean(corner, tile), corner))
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .unwrap_or_default();
        Ok(Self { whole: mean([0; 2], [width, height]), worst_tile, corner })
    }

    pub fn are_within(&self, tolerance: f32) -> bool {
        self.whole <= tolerance && self.worst_tile <= TILE_TOLERANCES * tolerance
    }
}

impl fmt::Display for Errors {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { whole, worst_tile, corner: [x, y] } = self;
        write!(
            f,
            "Beyond what Vulkan allows: FLIP mean {whole:.4}, and {worst_tile:.4} in the worst tile, at {x},{y}"
        )
    }
}

/// The reference, moved only by as much as the picture differs beyond the allowances.
fn with_allowances(reference: &RgbImage, picture: &RgbImage) -> RgbImage {
    RgbImage::from_fn(reference.width(), reference.height(), |x, y| {
        Rgb(std::array::from_fn(|channel| {
            let at = |of: &RgbImage, x, y| i32::from(of[(x, y)][channel]);
            let beyond = |own: &RgbImage, other: &RgbImage| {
                let around = |middle: u32, side: u32| middle.saturating_sub(1)..(middle + 2).min(side);
                let near = around(y, own.height())
                    .flat_map(|y| around(x, own.width()).map(move |x| at(other, x, y)));
                let (low, high) = near.fold((255, 0), |(low, high), value| (value.min(low), value.max(high)));
                at(own, x, y) - at(own, x, y).clamp(low - ROUNDING, high + ROUNDING)
            };
            // Both ways, so that a thin thing is missed neither when it is added nor when it is lost.
            let (added, lost) = (beyond(picture, reference), -beyond(reference, picture));
            (at(reference, x, y) + if added.abs() > lost.abs() { added } else { lost }).clamp(0, 255) as u8
        }))
    })
}
