//! Finds the sun in an HDR panorama, so that a directional light can take its place and cast shadows.

use std::f32::consts::{PI, TAU};

use glam::Vec3;
use half::f16;

/// A photographed sun has a glare round it. All within this angle of it counts as the sun.
const RADIUS: f32 = 4.0 * PI / 180.0;
/// A sun gives at least this part of the panorama's light.
const MIN_FRACTION: f32 = 0.1;
/// And it is this many times brighter than the ring round it, where a window or a softbox would go on.
const MIN_CONTRAST: f32 = 20.0;
/// The rest of the panorama is summed at about this many rows.
const COARSE_ROWS: usize = 128;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PanoramaSun {
    /// Toward it, in the panorama's own axes.
    pub direction: Vec3,
    /// The cosine of the cone that it fills.
    pub cosine: f32,
    /// The radiance round that cone, which takes its place in the panorama.
    pub surround: Vec3,
    /// What the cone gives beyond that, in lux.
    pub illuminance: Vec3,
}

/// An equirectangular picture of RGBA half floats.
struct Panorama<'a> {
    texels: &'a [[u8; 8]],
    width: usize,
    height: usize,
}

/// Sums over solid angle.
#[derive(Default)]
struct Integral {
    light: Vec3,
    solid_angle: f32,
    /// Directions, weighted by their light.
    moment: Vec3,
}

impl PanoramaSun {
    pub fn find(size: [u32; 2], bytes: &[u8]) -> Option<Self> {
        let [width, height] = size.map(|side| side as usize);
        let panorama = Panorama { texels: bytes.as_chunks().0, width, height };
        // Half floats that are finite and not negative sort as their bits do.
        let bits = |texel: &[u8; 8]| [0, 2, 4].map(|at| u16::from_le_bytes([texel[at], texel[at + 1]]));
        let brightness = |texel| bits(texel).into_iter().filter(|bits| *bits <= f16::MAX.to_bits()).max();
        let (peak, _) = panorama.texels.iter().enumerate().max_by_key(|(_, texel)| brightness(texel))?;

        // The brightest texel may lie at the edge of a disc that is all equally bright.
        let peak = panorama.direction(peak % width, peak / width);
        let direction = panorama.between(peak, 0.0, RADIUS, 1).moment.try_normalize()?;
        let (cone, ring) = (
            panorama.between(direction, 0.0, RADIUS, 1),
            panorama.between(direction, RADIUS, 1.5 * RADIUS, 1),
        );
        let rest = panorama.between(direction, RADIUS, PI, height.div_ceil(COARSE_ROWS));
        let surround = ring.light / ring.solid_angle;
        let (own, of_surround) = (cone.light.element_sum(), surround.element_sum() * cone.solid_angle);
        (own > MIN_FRACTION * (own + rest.light.element_sum()) && own > MIN_CONTRAST * of_surround).then(
            || Self {
                direction,
                cosine: RADIUS.cos(),
                surround,
                illuminance: (cone.light - surround * cone.solid_angle).max(Vec3::ZERO),
            },
        )
    }
}

impl Panorama<'_> {
    fn direction(&self, column: usize, row: usize) -> Vec3 {
        let around = ((column as f32 + 0.5) / self.width as f32 - 0.5) * TAU;
        let down = (row as f32 + 0.5) / self.height as f32 * PI;
        Vec3::new(around.cos() * down.sin(), down.cos(), around.sin() * down.sin())
    }

    /// Over every `step`th row and column, at angles from `inner` to `outer` of `axis`.
    fn between(&self, axis: Vec3, inner: f32, outer: f32, step: usize) -> Integral {
        let row_at = |angle: f32| (angle / PI * self.height as f32).clamp(0.0, self.height as f32);
        let down = axis.y.clamp(-1.0, 1.0).acos();
        let cosines = outer.cos()..if inner > 0.0 { inner.cos() } else { 2.0 };
        let texel_area = TAU * PI * (step * step) as f32 / (self.width * self.height) as f32;
        let mut sum = Integral::default();
        for row in (row_at(down - outer) as usize..row_at(down + outer).ceil() as usize).step_by(step) {
            let solid_angle = texel_area * ((row as f32 + 0.5) / self.height as f32 * PI).sin();
            for column in (0..self.width).step_by(step) {
                let direction = self.direction(column, row);
                if cosines.contains(&direction.dot(axis)) {
                    let texel = self.texels[row * self.width + column];
                    let radiance = Vec3::from(
                        [0, 2, 4].map(|at| f16::from_le_bytes([texel[at], texel[at + 1]]).to_f32()),
                    );
                    let light = Vec3::select(radiance.is_finite_mask(), radiance, Vec3::ZERO).max(Vec3::ZERO)
                        * solid_angle;
                    sum.light += light;
                    sum.solid_angle += solid_angle;
                    sum.moment += direction * light.element_sum();
                }
            }
        }
        sum
    }
}
