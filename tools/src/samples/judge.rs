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
/// A tile may have this many times the whole picture's tolerance. Where rounding sends a ray or a toon band another way,
/// right drivers reach 12, and a missing disc of 7 pixels gives 25.
const TILE_TOLERANCES: f32 = 15.0;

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

#[cfg(test)]
mod tests {
    use super::*;

    fn reference(name: &str) -> RgbImage {
        let (_, bytes) =
            lavis_samples::REFERENCES.iter().find(|(file, _)| *file == format!("{name}.png")).unwrap();
        image::load_from_memory(bytes).unwrap().into_rgb8()
    }

    /// Judges a reference with each pixel made anew from its place and the whole.
    fn passes(name: &str, pixel: impl Fn(&RgbImage, u32, u32) -> [u8; 3]) -> bool {
        let (folder, right) = (tempfile::tempdir().unwrap(), reference(name));
        let [reference, picture, map] = ["a.png", "b.png", "map.png"].map(|file| folder.path().join(file));
        right.save(&reference).unwrap();
        RgbImage::from_fn(right.width(), right.height(), |x, y| Rgb(pixel(&right, x, y)))
            .save(&picture)
            .unwrap();
        Errors::of(&reference, &picture, &map).unwrap().are_within(0.02)
    }

    #[test]
    fn rounding_and_snapping_pass() {
        for name in ["barriers", "town"] {
            assert!(passes(name, |it, x, y| it[(x, y)].0.map(|value| value.saturating_sub(1))), "{name}");
            // A sixteenth of the samples fall on the other side of an edge.
            assert!(passes(name, |it, x, y| it[(x - u32::from(x % 4 == 3 && y % 4 == 0), y)].0), "{name}");
        }
    }

    #[test]
    fn real_faults_fail() {
        for name in ["pbr", "town", "descriptors"] {
            assert!(
                !passes(name, |it, x, y| [2, 1, 0].map(|channel| it[(x, y)][channel])),
                "swapped in {name}"
            );
            let is_in_tile = |x, y| (160..176).contains(&x) && (96..112).contains(&y);
            assert!(
                !passes(name, |it, x, y| if is_in_tile(x, y) { [0; 3] } else { it[(x, y)].0 }),
                "a tile of {name}"
            );
        }
        // The sunflower's first disc, which is 7 pixels across.
        let is_in_disc = |x: u32, y: u32| x.abs_diff(166) <= 5 && y.abs_diff(90) <= 5;
        assert!(!passes("descriptors", |it, x, y| it[if is_in_disc(x, y) { (0, 0) } else { (x, y) }].0));
    }
}
